// Safari before 17.4 lacks it.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

// A tab holds a lock for the saved work that it has open, so that no other tab writes over it.
function workLocks() {
  const prefix = "tokscope work ";
  let held = { work: "", release() {} };
  return {
    hold(work) {
      if (work === held.work) return;
      held.release();
      const { promise, resolve } = Promise.withResolvers();
      held = { work, release: resolve };
      if (work) navigator.locks?.request(prefix + work, () => promise).catch(() => {});
    },
    async heldByOthers() {
      const names = (await navigator.locks.query()).held.map((lock) => lock.name);
      return names.filter((name) => name.startsWith(prefix) && name !== prefix + held.work).map((name) => name.slice(prefix.length));
    },
  };
}

// Compiles the binary once, and starts it on the page and in the engine's worker.
(async () => {
  // go-app looks through localStorage as it starts, and would stop where that is blocked.
  try {
    localStorage.length;
  } catch {
    Object.defineProperty(window, "localStorage", { value: { length: 0 } });
  }

  const fail = (message) => {
    const error = document.getElementById("error");
    error.textContent = message;
    error.hidden = false;
    document.getElementById("starting")?.remove();
    document.documentElement.dataset.state = "error";
  };

  let module;
  try {
    module = await WebAssembly.compileStreaming(parts.binary());
  } catch (error) {
    fail(`tokscope could not be downloaded or started (${error.message}). Check the connection, then reload the page.`);
    return;
  }

  const startWorker = () => {
    const worker = new Worker(parts.workerURL);
    worker.addEventListener("error", () => (worker.failed = true));
    const readsBlobs = Promise.withResolvers();
    worker.addEventListener("message", (event) => {
      const { data } = event;
      if ("readsBlobs" in data) readsBlobs.resolve(data.readsBlobs);
      else if (data.lock) navigator.locks.request(data.lock, () => worker.dispatchEvent(new Event("error"))).catch(() => {});
      else return;
      event.stopImmediatePropagation();
    });
    worker.postMessage(module);
    parts.adaptWorker?.(worker, readsBlobs.promise);
    return worker;
  };
  // The first worker starts while the page's own program does.
  const started = [startWorker()];
  globalThis.tokscope = { ...parts, intake, pickTail, locks: workLocks(), worker: () => started.pop() ?? startWorker() };

  // go-app cannot start at an address whose fragment is badly escaped.
  if (/%(?![0-9a-f]{2})/i.test(location.hash)) history.replaceState(null, "", location.hash.replaceAll("%", "%25"));

  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(module, go.importObject));
  } finally {
    fail("tokscope stopped unexpectedly. Reload the page to go on.");
  }
})();
