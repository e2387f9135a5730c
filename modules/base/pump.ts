import type { Closable, Ports } from "./ports";
import { COST, type Fuel, type Need, Pipe, type Stage } from "./stage";

/** A stage in its place. XS finds a field by walking them in order, so here and below the busiest come first. */
interface Link {
  readonly stage: Stage;
  readonly input: Pipe;
  readonly output: Pipe;
  /** What it said when it last gave something. */
  need: Need | undefined;
  next: Link | undefined;
  readonly previous: Link | undefined;
}

/** Enough for a reader to take one read. A host's reads grow with its speed, so a turn lasts some milliseconds on each. */
export function turnFuel({ limits }: Pick<Ports, "limits">): number {
  return limits.readBytes * (COST.copy + COST.read);
}

/**
 * Drives a list of stages, from a source to the last, and gives the app a turn whenever the fuel is spent.
 * The source has no input: when it has nothing to give, it says `wait`.
 */
export class Pump implements Fuel, Closable {
  left: number;
  /** The stage that waits for `wake`. Undefined while the pump runs or waits for its turn, and once it has stopped. */
  private current: Link | undefined;
  /** `wake` was called at such a time. */
  private wasWoken = false;
  private last: Link | undefined = undefined;
  private nextTurn: Closable | undefined = undefined;

  /** One of the callbacks is called once, unless the pump is closed first. Call `wake` to start, and `close` in the end. */
  constructor(
    private readonly host: Pick<Ports, "startTimer" | "limits">,
    source: Stage,
    private readonly onDone: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.left = turnFuel(host);
    this.add(source);
    this.current = this.last;
  }

  /** Appends a stage. The one that was last may do so during a step, before it has given anything. */
  add(stage: Stage): void {
    const previous = this.last;
    const input = previous?.output ?? new Pipe();
    this.last = { stage, input, output: new Pipe(), need: undefined, next: undefined, previous };
    if (previous) previous.next = this.last;
  }

  /** Goes as far as it can. Never throws. */
  wake(): void {
    let link = this.current;
    if (!link) return void (this.wasWoken = true);
    this.current = undefined;
    // The stage that said `wait` as it gave. Another step of it would be in vain, unless there has been a `wake` since.
    let waiting: Link | undefined;
    try {
      do {
        const need: Need = link.stage.step(link.input, link.output, this);
        if (need === "input" ? link.input.isEnded : need === "done") {
          link.output.isEnded = true;
          if (!(link = link.next)) return this.onDone();
        } else if (link.output.bytes) {
          if ((link.need = need) === "wait") waiting = link;
          link = link.next as Link;
        } else if (need === "input") {
          do link = link.previous as Link;
          while (link !== waiting && link.need === "input");
          if (link === waiting && !this.wasWoken) return void (this.current = link);
        } else if (need === "wait") {
          if (!this.wasWoken) return void (this.current = link);
          this.wasWoken = false;
          waiting = undefined;
        } else if (need === "fuel") break;
      } while (this.left > 0);
      this.awaitTurn(link);
    } catch (error) {
      this.onError(error);
    }
  }

  /** Closes every stage. No step may call this. */
  close(): void {
    this.nextTurn?.close();
    let link = this.last;
    this.current = this.last = undefined;
    for (; link; link = link.previous) link.stage.close?.();
  }

  private awaitTurn(link: Link): void {
    this.nextTurn = this.host.startTimer(0, () => {
      this.left = turnFuel(this.host);
      this.current = link;
      this.wake();
    });
  }
}
