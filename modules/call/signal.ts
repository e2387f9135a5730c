import type { Failure } from "../base/failure";
import { notify } from "./call";

/** The part of an `AbortSignal` that a tool needs. XS has none of its own. */
export class CallSignal {
  /** The `Timeout`, `Cancelled` or refusal that stopped the call. */
  reason?: Failure;
  private listeners: (() => void)[] = [];

  get aborted(): boolean {
    return !!this.reason;
  }

  throwIfAborted(): void {
    if (this.reason) throw this.reason;
  }

  addEventListener(_type: "abort", listener: () => void): void {
    if (!this.listeners.includes(listener)) this.listeners.push(listener);
  }

  removeEventListener(_type: "abort", listener: () => void): void {
    this.listeners = this.listeners.filter((it) => it !== listener);
  }

  /** @internal */
  abort(reason: Failure): void {
    this.reason = reason;
    for (const listener of this.listeners.splice(0)) notify(listener);
  }
}
