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

  const takeFiles = (files) => deliver(Array.from(files, (file) => ({ name: file.name, blob: file })));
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
    else if (transfer.files.length && !pictureOfText) takeFiles(transfer.files);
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
