import { Pump } from "../../modules/base/pump";
import { Pipe } from "../../modules/base/stage";

/** Pumps `pieces` through `stages`, and closes them. With `readBytes`, the fuel is that of such a host. */
export function pumpThrough(pieces, stages, readBytes = 1024) {
  const waiting = [...pieces].filter((piece) => piece.length);
  const step = (_, output) => {
    output.bytes = waiting.shift();
    return output.bytes ? "room" : "done";
  };
  const startTimer = (_, callback) => (void Promise.resolve().then(callback), { close() {} });
  let pump;
  return new Promise((resolve, reject) => {
    pump = new Pump({ startTimer, limits: { readBytes } }, { step }, resolve, reject);
    for (const stage of stages) pump.add(stage);
    pump.wake();
  }).finally(() => pump.close());
}

/** Gives a response parser its reads, and returns the pieces of the body. */
export function parseReads(parser, reads) {
  const [input, output, body] = [new Pipe(), new Pipe(), []];
  for (const read of reads) {
    for (input.bytes = read.length ? read : undefined; input.bytes;) {
      const need = parser.step(input, output, { left: Infinity });
      if (output.bytes) body.push(output.take().slice());
      if (need === "done") return body;
    }
  }
  return body;
}
