// Decodes each case that the test has stored, and traces the length and a sum of what came, or the failure.
import { createPorts } from "porthole/moddable/host";

function decode({ inflate, files }, { path, coding, step, mostBytes }) {
  let length = 0;
  let sum = 0;
  function write(bytes) {
    for (let at = 0; at < bytes.length; at++) sum = (sum * 31 + bytes[at]) | 0;
    length += bytes.length;
    return true;
  }
  const [sink, file, block] = [inflate({ write, mostBytes }, coding), files.open(path), new Uint8Array(step)];
  try {
    for (let count; (count = file.read(block));) if (!sink.write(block.subarray(0, count))) return `${length} ${sum}`;
    sink.end();
    return `${length} ${sum}`;
  } catch (error) {
    return error.code ?? String(error);
  } finally {
    sink.close();
    file.close();
  }
}

export default function main() {
  const ports = createPorts();
  for (const path of ports.files.list("")) {
    const [, coding, step, most] = path.split("-");
    trace(`${path}: ${decode(ports, { path, coding, step: Number(step), mostBytes: Number(most) || undefined })}\n`);
  }
  trace("=\n");
}
