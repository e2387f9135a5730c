import type { Closable } from "../../modules/base/ports";
import { listen } from "./listener";
import type { HeapSample, MachineEvent } from "./protocol";

export interface MachineObserver {
  onLine?(text: string): void;
  onBreak?(text: string): void;
  onSample?(sample: HeapSample): void;
  /** The machine aborted or its process died. It is closed by then. */
  onAbort(reason: string): void;
  /** The loopback port of an xsbug that should show the run too. */
  readonly xsbugPort?: number;
}

/** Starts a machine that reports to the xsbug port given, and calls `onExit` if its process ends unasked. */
export type Launch = (port: number, onExit: (reason: string) => void) => Promise<Closable>;

/** How long a dead machine's last words may take to arrive. */
const LAST_WORDS_MS = 200;

/** The SDK gives no cause for these aborts, but the last exception that it reported, if of their kind, is most often it. */
function explain(reason: string, lastException: string): string {
  const isOfItsKind = /^(Chunk|Slot) allocation/.test(lastException) ? /^memory full$/ : /^unhandled \w+$/;
  return lastException && isOfItsKind.test(reason) ? `${reason}: ${lastException}` : reason;
}

/** Launches a machine under a listener of its own. */
export async function watchMachine(launch: Launch, observer: MachineObserver): Promise<Closable> {
  let machine: Closable | undefined = undefined;
  let closed = false;
  let lastException = "";

  function close(): void {
    closed = true;
    machine?.close();
    listener.close();
  }

  function abort(reason: string): void {
    if (closed) return;
    close();
    observer.onAbort(explain(reason, lastException));
  }

  function onEvent(event: MachineEvent): void {
    if (closed) return;
    if (event.type === "line") observer.onLine?.(event.text);
    else if (event.type === "sample") observer.onSample?.(event.sample);
    else if (event.type === "break") observer.onBreak?.(event.text);
    else if (event.type === "exception") lastException = event.text;
    else if (event.type === "abort") abort(event.reason);
  }

  const listener = await listen(onEvent, observer.xsbugPort);
  try {
    machine = await launch(listener.port, (reason) => closed || setTimeout(abort, LAST_WORDS_MS, reason));
  } catch (error) {
    close();
    throw error;
  }
  if (closed) machine.close();
  return { close };
}

export interface RunOptions {
  /** Sees each line as it arrives. The run is over when this returns true. */
  until(line: string): boolean;
  readonly timeoutMs: number;
  readonly xsbugPort?: number;
}

export interface Run {
  readonly lines: string[];
  readonly breaks: string[];
  readonly samples: HeapSample[];
  /** Why the machine aborted, if it did. */
  abort?: string;
  timedOut: boolean;
}

/** Runs a machine until it traces its last line, aborts or runs out of time. */
export async function runMachine(launch: Launch, { until, timeoutMs, xsbugPort }: RunOptions): Promise<Run> {
  const run: Run = { lines: [], breaks: [], samples: [], timedOut: false };
  let finish!: (ending: Partial<Run>) => void;
  const finished = new Promise<Partial<Run>>((resolve) => (finish = resolve));
  const machine = await watchMachine(launch, {
    xsbugPort,
    onLine(line) {
      run.lines.push(line);
      if (until(line)) finish({});
    },
    onBreak: (text) => run.breaks.push(text),
    onSample: (sample) => run.samples.push(sample),
    onAbort: (abort) => finish({ abort }),
  });
  const timer = setTimeout(finish, timeoutMs, { timedOut: true });
  const ending = await finished;
  clearTimeout(timer);
  machine.close();
  return { ...run, ...ending };
}
