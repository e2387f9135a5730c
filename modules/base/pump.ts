import type { Closable, Ports } from "./ports";
import { COST, type Fuel, Pipe, type Stage } from "./stage";

/** A stage in its place. */
interface Link {
  readonly stage: Stage;
  readonly input: Pipe;
  readonly output: Pipe;
  /** It can do nothing until the stage before it gives more. */
  isStarved: boolean;
  next: Link | undefined;
  readonly previous: Link | undefined;
}

/**
 * Drives a list of stages, from a source to the last, and gives the app a turn whenever the fuel is spent.
 * The source has no input: when it has nothing to give, it says `wait`.
 */
export class Pump implements Fuel, Closable {
  left: number;
  /** The stage to step next. Undefined once the pump has stopped. */
  private current: Link | undefined;
  /** It is running, or waits for its next turn. */
  private isBusy = false;
  private last: Link | undefined = undefined;
  private nextTurn: Closable | undefined = undefined;

  /** One of the callbacks is called once, unless the pump is closed first. Call `wake` to start, and `close` in the end. */
  constructor(
    private readonly host: Pick<Ports, "startTimer" | "limits">,
    source: Stage,
    private readonly onDone: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.left = this.turnFuel;
    this.add(source);
    this.current = this.last;
  }

  /** Appends a stage. The one that was last may do so during a step, before it has given anything. */
  add(stage: Stage): void {
    const previous = this.last;
    const input = previous?.output ?? new Pipe();
    this.last = { stage, input, output: new Pipe(), isStarved: false, next: undefined, previous };
    if (previous) previous.next = this.last;
  }

  /** Goes as far as it can. Never throws. */
  wake(): void {
    let link = this.current;
    if (this.isBusy || !link) return;
    this.isBusy = true;
    try {
      while (this.left > 0) {
        const { input, output }: Link = link;
        const need = link.stage.step(input, output, this);
        if (!this.current) return;
        if (need === "done" || (need === "input" && input.isEnded)) {
          output.isEnded = true;
          if (!(link = link.next)) return this.stop(this.onDone);
        } else if (output.bytes) {
          link.isStarved = need === "input";
          link = link.next as Link;
        } else if (need === "input") {
          do link = link.previous as Link;
          while (link.isStarved);
        } else if (need === "wait") {
          this.current = link;
          this.isBusy = false;
          return;
        } else if (need === "fuel") break;
      }
      this.current = link;
      this.nextTurn = this.host.startTimer(0, () => this.beginTurn());
    } catch (error) {
      if (this.current) this.stop(() => this.onError(error));
    }
  }

  /** Closes every stage. */
  close(): void {
    this.nextTurn?.close();
    let link = this.last;
    this.current = this.last = undefined;
    for (; link; link = link.previous) link.stage.close?.();
  }

  /** Enough for a reader to take one read. A host's reads grow with its speed, so a turn lasts some milliseconds on each. */
  private get turnFuel(): number {
    return this.host.limits.readBytes * (COST.copy + COST.read);
  }

  private beginTurn(): void {
    this.left = this.turnFuel;
    this.isBusy = false;
    this.wake();
  }

  private stop(report: () => void): void {
    this.current = undefined;
    report();
  }
}
