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
    if (transfer.files.length && !pictureOfText) takeFiles(transfer.files);
    else takeText(text);
  };
  const isOtherField = (target) => target !== box && target.matches?.("input:not([type=file], [type=checkbox])");

  addEventListener("paste", (event) => {
    if (event.clipboardData && !isOtherField(event.target)) take(event, event.clipboardData);
  });

  let draggingOurOwn = false;
  addEventListener("dragstart", () => (draggingOurOwn = true));
  addEventListener("dragend", () => (draggingOurOwn = false));
  addEventListener("dragover", (event) => {
    if (draggingOurOwn) return;
    event.preventDefault();
    root.classList.add("dragging");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || root.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    root.classList.remove("dragging");
    if (!draggingOurOwn) take(event, event.dataTransfer);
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
