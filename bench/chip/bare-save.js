// The least that script can do to save a reply: Porthole's own socket and file, and no HTTP, policy or temporary name.
/* global importNow */
const ports = importNow("porthole/moddable/host").createPorts();
const buffer = new Uint8Array(ports.limits.readBytes);
const file = ports.files.create("bare");
let hasAsked = false;

const socket = ports.connect({
  address: "1.2.3.4",
  port: 81,
  onWritable() {
    if (!hasAsked) socket.write(buffer.subarray(0, 64));
    hasAsked = true;
  },
  onReadable(count) {
    const block = buffer.subarray(0, count);
    socket.read(block);
    file.write(block);
  },
  onError() {
    file.flush();
    file.close();
    // A second connection tells the benchmark that the file is whole.
    const done = ports.connect({ address: "1.2.3.4", port: 82, onError: () => done.close() });
  },
});
