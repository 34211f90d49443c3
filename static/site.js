// Where the parts of the app come from when it is served as a site.
const parts = (() => {
  const get = async (url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response;
  };

  const base64 = (blob) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(blob);
    });

  return {
    // Not every file server knows the type. The browser keeps compiled code only for a response that is left as it came.
    async binary() {
      const headers = { "Content-Type": "application/wasm" };
      const response = await get("{{binary}}");
      return response.headers.get("Content-Type") === headers["Content-Type"] ? response : new Response(response.body, { headers });
    },
    workerURL: "{{worker}}",
    bundle: null,

    async appFile() {
      const [shell, binary] = await Promise.all([get("{{shell}}"), get("{{binary}}")]);
      const packed = await new Response(binary.body.pipeThrough(new CompressionStream("gzip"))).blob();
      const [before, after] = (await shell.text()).split("{{binary-slot}}");
      return new Blob([before, await base64(packed), after]);
    },

    // Keeps the site for offline use. offer is given a function that moves to a newer version.
    async keepOffline(offer) {
      const workers = navigator.serviceWorker;
      if (!workers) return;
      const registration = await workers.register("service-worker.js");
      let controlled = Boolean(workers.controller);
      let accepted = false;
      workers.addEventListener("controllerchange", () => {
        if (accepted) location.reload();
        else if (controlled) offer(() => location.reload());
        controlled = true;
      });
      const check = () => {
        if (!registration.waiting || !registration.active) return;
        offer(() => {
          accepted = true;
          registration.waiting?.postMessage("activate");
        });
      };
      const watch = () => registration.installing?.addEventListener("statechange", check);
      registration.addEventListener("updatefound", watch);
      watch();
      check();
      document.addEventListener("visibilitychange", () => {
        if (!document.hidden) registration.update().catch(() => {}); // offline: the next visit looks again
      });
    },
  };
})();
