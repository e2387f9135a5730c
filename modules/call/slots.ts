import { Failure } from "../base/failure";
import type { Call } from "./call";

export const MAX_WAITING_CALLS = 8;

/** A fixed number of places, given out in order of arrival and kept until the call stands aside or ends. */
export class Slots {
  /** The first `size` have a place; the rest wait. */
  private readonly line: { call: Call; admit?: (value: void) => void }[] = [];

  constructor(private readonly size: number) {}

  get isFull(): boolean {
    return this.line.length >= this.size;
  }

  /** Gives a promise only when the call has to wait. */
  take(call: Call): Promise<void> | undefined {
    const { line, size } = this;
    if (line.some((it) => it.call === call)) return undefined;
    if (line.length >= size + MAX_WAITING_CALLS) {
      throw new Failure("Busy", `${line.length} calls are running or waiting.`, "Try again when they end.", true);
    }
    const place: (typeof line)[number] = { call };
    line.push(place);
    call.holdPlace({ close: () => this.leave(call) });
    if (line.length <= size) return undefined;
    line.some((it) => it !== place && !it.call.isDisplaced && it.call.giveWay());
    call.lease.rest();
    return call.wait("a free connection", (resolve) => (place.admit = resolve));
  }

  private leave(call: Call): void {
    const { line, size } = this;
    const at = line.findIndex((it) => it.call === call);
    line.splice(at, 1);
    line[size - 1]?.admit?.();
  }
}
