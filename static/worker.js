// Runs the engine. The first message is the compiled binary; those that come before the Go
// program listens wait in `early`.
self.early = [];

// Nothing tells a page that the browser has ended its worker, except that the worker's lock comes free.
const lock = `tokscope worker ${Math.random()}`;
navigator.locks?.request(lock, () => new Promise(() => postMessage({ lock }))).catch(() => {});

onmessage = async ({ data: module }) => {
  onmessage = (event) => early.push(event);
  try {
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    await go.run(instance);
  } finally {
    postMessage({ died: true });
  }
};
