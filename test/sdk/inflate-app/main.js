// Decodes each case that the test has stored, and traces the length and a sum of what came, or the failure.
import { Pipe } from "porthole/base/stage";
import { createPorts } from "porthole/moddable/host";

function decode({ inflate, files }, { path, coding, step }) {
  let length = 0;
  let sum = 0;
  const [stage, file, block] = [inflate(coding), files.open(path), new Uint8Array(step)];
  const [input, output] = [new Pipe(), new Pipe()];
  try {
    while (!input.isEnded) {
      const count = file.read(block);
      input.bytes = count ? block.subarray(0, count) : undefined;
      input.isEnded = !count;
      for (let need; need !== "input";) {
        need = stage.step(input, output, { left: Infinity });
        const bytes = output.take() ?? [];
        for (let at = 0; at < bytes.length; at++) sum = (sum * 31 + bytes[at]) | 0;
        length += bytes.length;
      }
    }
    return `${length} ${sum}`;
  } catch (error) {
    return error.code ?? String(error);
  } finally {
    stage.close();
    file.close();
  }
}

export default function main() {
  const ports = createPorts();
  for (const path of ports.files.list("")) {
    const [, coding, step] = path.split("-");
    trace(`${path}: ${decode(ports, { path, coding, step: Number(step) })}\n`);
  }
  trace("=\n");
}
