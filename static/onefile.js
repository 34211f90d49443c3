// Where the parts of the app come from when it is one file: from its own data blocks.
const parts = (() => {
  const text = (id) => document.getElementById(id).textContent;
  // Copied before anything changes it, so that this file can write another like itself.
  const pristine = document.documentElement.cloneNode(true);
  pristine.querySelector("#{{bundle-id}}").textContent = "";

  const decode = (base64) => {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
    const raw = atob(base64);
    const bytes = new Uint8Array(raw.length);
    for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
    return bytes;
  };

  return {
    async binary() {
      const packed = new Response(decode(text("binary"))).body;
      return new Response(packed.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
    },
    workerURL: URL.createObjectURL(new Blob([text("worker")], { type: "text/javascript" })),
    bundle: text("{{bundle-id}}") ? new Blob([text("{{bundle-id}}")]) : null,
    appFile: async () => new Blob(["<!doctype html>\n", pristine.outerHTML]),
    // Where the worker can read no Blob (see worker.js), bytes pass between it and the page instead.
    adaptWorker(worker, readsBlobs) {
      const post = worker.postMessage.bind(worker);
      let sent = Promise.resolve(); // keeps the messages in order
      worker.postMessage = (message, transferred = []) => {
        sent = sent.then(async () => {
          const bytes = (await readsBlobs) || !(message.blob instanceof Blob) ? null : await message.blob.arrayBuffer().catch(() => null);
          if (bytes) post({ ...message, blob: bytes }, [...transferred, bytes]);
          else post(message, transferred);
        });
      };
      worker.addEventListener("message", ({ data }) => {
        data.blobs &&= data.blobs.map((blob) => (blob.bytes instanceof Uint8Array ? new Blob([blob.bytes]) : blob));
      });
    },
    keepOffline: async () => {},
  };
})();
