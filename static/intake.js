// Takes pastes, drops and chosen files from the moment the page is parsed, and holds them until
// the Go program asks for them. A paste has no name.
const intake = (() => {
  const box = document.getElementById("paste");
  const picker = document.getElementById("files");
  const root = document.documentElement;
  const waiting = [];
  let deliver = (inputs) => {
    waiting.push(...inputs);
    document.getElementById("starting").textContent = "Got it. It opens as soon as tokscope has loaded…";
  };

  const takeFiles = (files, tails = []) => deliver(Array.from(files, (file, i) => ({ name: file.name, blob: file, tail: tails[i] })));
  // tailsOf lets dropped files be followed later, where the browser can. It must be called during the drop.
  const tailsOf = (transfer) => {
    if (!window.showOpenFilePicker) return [];
    const items = Array.from(transfer.items).filter((item) => item.kind === "file");
    return items.map((item) => tailOf(item.getAsFile().name, item.getAsFileSystemHandle().catch(() => null)));
  };
  // filesUnder lists a dropped file, or a dropped folder's files by their paths, without the hidden ones.
  const filesUnder = async (entry) => {
    if (entry.isFile) return [{ name: entry.fullPath.slice(1), blob: await new Promise((ok, fail) => entry.file(ok, fail)) }];
    const reader = entry.createReader();
    const children = [];
    for (let batch; (batch = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) children.push(...batch);
    const shown = children.filter((child) => !child.name.startsWith("."));
    shown.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return (await Promise.all(shown.map(filesUnder))).flat();
  };
  // A folder with nothing to read goes in as an empty file, so that it is refused by name.
  const takeEntries = async (entries) => {
    if (root.dataset.state !== "loading") root.dataset.state = "working";
    const lists = entries.map(async (entry) => {
      const files = await filesUnder(entry).catch(() => []);
      return files.length ? files : [{ name: entry.name, blob: new Blob([]) }];
    });
    deliver((await Promise.all(lists)).flat());
  };
  const takeText = (text) => deliver([{ name: "", blob: new Blob([text]) }]);
  const takeBox = () => {
    const text = box.value;
    box.value = "";
    if (text) takeText(text);
  };
  const take = (event, transfer) => {
    event.preventDefault();
    // A copy from a spreadsheet holds both its text and a picture of it.
    const text = transfer.getData("text/plain");
    const pictureOfText = text && Array.from(transfer.files).every((file) => file.type.startsWith("image/"));
    const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry?.()).filter(Boolean);
    if (entries.some((entry) => entry.isDirectory)) takeEntries(entries);
    else if (transfer.files.length && !pictureOfText) takeFiles(transfer.files, tailsOf(transfer));
    else takeText(text);
  };
  const isOtherField = (target) => target !== box && target.matches?.("textarea, input:not([type=file], [type=checkbox])");
  const dialogIsOpen = () => Boolean(document.querySelector("dialog[open]"));

  addEventListener("paste", (event) => {
    if (event.clipboardData && !isOtherField(event.target) && !dialogIsOpen()) take(event, event.clipboardData);
  });

  let draggingOurOwn = false;
  addEventListener("dragstart", () => (draggingOurOwn = true));
  addEventListener("dragend", () => (draggingOurOwn = false));
  addEventListener("dragover", (event) => {
    if (draggingOurOwn) return;
    event.preventDefault();
    root.classList.toggle("dragging", !dialogIsOpen());
  });
  addEventListener("dragleave", (event) => event.relatedTarget || root.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    root.classList.remove("dragging");
    if (dialogIsOpen()) event.preventDefault();
    else if (!draggingOurOwn) take(event, event.dataTransfer);
  });

  picker.addEventListener("change", () => {
    if (picker.files.length) takeFiles(picker.files);
    picker.value = "";
  });

  // Typed text waits for its button. Text that arrives with no key, as from a phone's clipboard
  // bar, is a paste; it may come as one event for each line.
  let keyIsDown = false;
  box.addEventListener("keydown", (event) => {
    keyIsDown = true;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) takeBox();
  });
  addEventListener("keyup", () => (keyIsDown = false));
  box.addEventListener("blur", () => (keyIsDown = false));
  box.addEventListener("input", (event) => {
    if (keyIsDown || event.isComposing || event.data?.length === 1) return;
    if (root.dataset.state !== "loading" && box.value) root.dataset.state = "working";
    setTimeout(takeBox);
  });
  document.getElementById("read-typed").addEventListener("click", takeBox);
  takeBox();

  return (receiver) => {
    deliver = receiver;
    if (waiting.length) receiver(waiting.splice(0));
  };
})();

// Asks for a file to follow, and returns its host.Tail, or null if the user chose none.
async function pickTail() {
  try {
    const [handle] = await showOpenFilePicker();
    return tailOf(handle.name, handle);
  } catch (error) {
    if (error.name === "AbortError") return null;
    throw error;
  }
}

// Returns the host.Tail of a file's handle, or of a promise of one. It reads nothing until it is asked.
// A File cannot be read once it has changed on disk, so the tail keeps a copy of what it has read.
function tailOf(name, promised) {
  const pollMs = 250, silenceMs = 10_000, overlap = 1024, longestRecent = 1 << 20;
  let older = new Blob([]), recent = new Uint8Array(0); // the copy; two parts, so that small writes make no long chain of blobs
  let offset = 0, end = new Uint8Array(0), modified = null; // how far the present file is read, and the bytes before that
  let trouble = "", closed = false;

  const append = async (bytes) => {
    const joined = new Blob([recent, bytes]);
    if (joined.size > longestRecent) [older, recent] = [new Blob([older, joined]), new Uint8Array(0)];
    else recent = new Uint8Array(await joined.arrayBuffer());
  };
  const bytesFrom = async (file, start) => new Uint8Array(await file.slice(start).arrayBuffer());

  // read takes what is new, and returns null if nothing is. A file that no longer holds the last bytes read is another.
  const read = async () => {
    const handle = await promised;
    if (!handle) throw new Error("it is no file on this computer");
    const file = await handle.getFile();
    if (file.size === offset && file.lastModified === modified) return null;
    let bytes = await bytesFrom(file, offset - end.length);
    const restarted = !end.every((byte, i) => bytes[i] === byte);
    if (restarted) {
      bytes = await bytesFrom(file, 0);
      if (end.at(-1) !== 10 && end.at(-1) !== 0) await append("\n"); // 0 ends a line of UTF-16
    }
    await append(bytes.subarray(restarted ? 0 : end.length));
    [offset, end, modified] = [file.size, bytes.slice(-overlap), file.lastModified];
    return { restarted };
  };

  return {
    name,
    close: () => (closed = true),
    async next() {
      const start = performance.now(), troubleBefore = trouble;
      for (;;) {
        if (modified !== null) await new Promise((wake) => setTimeout(wake, pollMs));
        let change = null;
        try {
          change = await read();
          trouble = "";
        } catch (error) {
          // A file that was written to during the read is simply read again.
          const overtaken = error.name === "NotReadableError" && performance.now() - start < silenceMs;
          if (!overtaken) trouble = error.name === "NotFoundError" ? "the file is gone" : error.message;
        }
        if (change || closed || trouble !== troubleBefore || performance.now() - start >= silenceMs) {
          return { text: new Blob([older, recent]), restarted: Boolean(change?.restarted), trouble };
        }
      }
    },
  };
}
