// Runs the engine. The first message is the compiled binary; those that come before the Go
// program has replaced `receive` wait in `early`.
self.early = [];

// Nothing tells a page that the browser has ended its worker, except that the worker's lock comes free.
const lock = `tokscope worker ${Math.random()}`;
navigator.locks?.request(lock, () => new Promise(() => postMessage({ lock }))).catch(() => {});

// In WebKit, a worker of a page opened from disk can read no Blob, even its own. The page then
// sends ArrayBuffers (see onefile.js), and these classes stand in for the browser's.
function useMemoryBlobs() {
  self.Blob = class {
    constructor(parts) {
      const arrays = parts.map((part) => part.bytes ?? part);
      this.size = arrays.reduce((size, array) => size + array.length, 0);
      this.bytes = arrays.length === 1 ? arrays[0] : new Uint8Array(this.size);
      if (arrays.length > 1) arrays.reduce((offset, array) => (this.bytes.set(array, offset), offset + array.length), 0);
    }
    slice(start, end) {
      return new Blob([this.bytes.subarray(start, end)]);
    }
    stream() {
      throw new Error("a blob in memory has no stream");
    }
  };
  self.FileReaderSync = class {
    readAsArrayBuffer(blob) {
      return blob.bytes.slice().buffer;
    }
  };
}

let readsBlobs = true;
try {
  new FileReaderSync().readAsArrayBuffer(new Blob(["?"]));
} catch {
  readsBlobs = false;
  useMemoryBlobs();
}
postMessage({ readsBlobs });

// One listener serves throughout: WebKit loses a message when onmessage is replaced from within itself.
addEventListener("message", ({ data }) => {
  if (data.blob instanceof ArrayBuffer) data.blob = new Blob([new Uint8Array(data.blob)]);
  self.receive(data);
});

self.receive = async (module) => {
  self.receive = (message) => early.push(message);
  try {
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    await go.run(instance);
  } finally {
    postMessage({ died: true });
  }
};
