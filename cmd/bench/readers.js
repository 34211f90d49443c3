// Runs readers.wasm with input.tar as its standard input, and gives what it printed.
(async () => {
  let input = new Uint8Array(await (await fetch("input.tar")).arrayBuffer());
  let output = "";
  fs.read = (fd, buffer, offset, length, position, done) => {
    const part = input.subarray(0, length);
    buffer.set(part, offset);
    input = input.subarray(part.length);
    setTimeout(done, 0, null, part.length);
  };
  fs.writeSync = (fd, bytes) => {
    output += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(fetch("readers.wasm"), go.importObject);
  await go.run(instance);
  return output;
})();
