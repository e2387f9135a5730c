import { Pipe, type Sink, type Stage } from "./stage";

/** A sink whose bytes pass through `stage`, if there is one, on their way to `next`. */
export function through(stage: Stage | undefined, next: Sink): Sink {
  if (!stage) return next;
  const input = new Pipe();
  const output = new Pipe();
  const fuel = { left: Infinity, wake() {} };
  function write(bytes?: Uint8Array): boolean {
    input.bytes = bytes?.length ? bytes : undefined;
    for (let need; need !== "input";) {
      need = stage?.step(input, output, fuel);
      if (output.bytes && !next.write(output.take() as Uint8Array)) return false;
    }
    return true;
  }
  return {
    write,
    end() {
      input.isEnded = true;
      if (write()) next.end?.();
    },
    close() {
      stage.close?.();
      next.close?.();
    },
  };
}
