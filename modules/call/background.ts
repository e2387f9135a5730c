// When a background request, such as a long poll, may be open, and when it has to give way to other calls.
import { heapHasRoom, type HeapShare, SHARES } from "../base/memory/shares";
import type { Ports } from "../base/ports";
import type { Call } from "./call";

/**
 * A call learns only on its way what it needs: a gzip window, a long header, one large block. So the request stays open
 * beside a call only where the budget and the heap have as much free as any call can take.
 */
const AMPLE_BUDGET_BYTES = 160 * 1024;
const AMPLE_HEAP = Object.freeze({ slots: 2 * SHARES.reader.slots, bytes: 80 * 1024 });
/** It is sent again once the other calls have paused this long, so that not every gap between two costs a handshake. */
const QUIET_MS = 1000;
/** After this long without a chance of a reply, it gets a turn, during which other calls wait. */
const OVERDUE_MS = 20_000;
/** The most that they wait for each step: for the running calls to end, for its connection, and for its body to be read. */
const TURN_MS = 10_000;
/** A server that has something to say has said it this long after the request. */
const REPLY_MS = 1500;
/** A call that has run this long, such as a stream that the app keeps open, is no longer waited for. */
const LONG_CALL_MS = 60_000;

/** How a call stands in the queue of those that run or wait to. */
export interface Standing {
  readonly call: Call;
  readonly background?: Background;
  readonly readsResponse?: boolean;
  hasStarted?: boolean;
  /** Set while it waits. */
  start?: () => void;
  /** What it may yet take of the heap. Undefined before it has started, and while it has lent that to another call. */
  owed?: HeapShare;
}

export class Background {
  /** When it last had a fair chance of a reply. */
  private heardAt: number;
  /** When another call last kept it from being sent. */
  private blockedAt = -Infinity;
  private sentAt = Infinity;
  private turnEndsAt = -Infinity;
  private isAnswered = false;

  /** `hasPlace` says whether it could connect without waiting for another call's place. */
  constructor(
    private readonly ports: Ports,
    private readonly hasPlace: () => boolean,
  ) {
    this.heardAt = ports.ticks();
  }

  /** Whether it may be sent now. `all` has its own call too. */
  mayStart(call: Call, all: readonly Standing[]): boolean {
    const now = this.ports.ticks();
    const isOverdue = now - this.heardAt >= OVERDUE_MS;
    const hasPlace = this.hasPlace();
    // Two polls that cannot both be open take turns.
    if (isOverdue && !hasPlace) all.some((it) => it.owed && it.background?.giveWayAfterTurn(it.call));
    const isInTheWay = ({ call, background, owed, start }: Standing): boolean =>
      !background && (start ? !isOverdue : !!owed && !call.isPaused && call.elapsedMs < LONG_CALL_MS);
    if (!hasPlace || (all.some(isInTheWay) && !this.hasAmpleRoom(call))) {
      this.blockedAt = now;
      return false;
    }
    return isOverdue || now - this.blockedAt >= QUIET_MS;
  }

  /** Whether the call of `other` may go on beside this request, which stands as `own`. If need be, it begins to give way. */
  makeWay(own: Standing, other: Standing): boolean {
    const now = this.ports.ticks();
    if (this.isAnswered) return now >= this.turnEndsAt || !!other.readsResponse || this.hasAmpleRoom(own.call);
    if (own.owed) {
      if (this.hasAmpleRoom(own.call)) return true;
      this.giveWayAfterTurn(own.call);
      return false;
    }
    // What it waits for is its token or its approval.
    if (!own.start) return true;
    this.blockedAt = now;
    // Calls that overlap would never leave a gap, so new ones wait while the running ones end.
    if (now - Math.max(this.heardAt, this.turnEndsAt) >= OVERDUE_MS) this.turnEndsAt = now + TURN_MS;
    return now >= this.turnEndsAt || !!other.readsResponse || !!other.hasStarted;
  }

  /** Has the call close its connection, unless its response has begun. */
  giveWay(call: Call): boolean {
    if (this.isAnswered) return false;
    const now = (this.blockedAt = this.ports.ticks());
    if (now - this.sentAt >= REPLY_MS) this.heardAt = now;
    this.sentAt = Infinity;
    this.turnEndsAt = Math.min(this.turnEndsAt, now);
    call.displace();
    return true;
  }

  noteStarted(): void {
    const now = this.ports.ticks();
    if (now - this.heardAt >= OVERDUE_MS) this.turnEndsAt = now + TURN_MS;
  }

  noteSent(): void {
    const now = (this.sentAt = this.ports.ticks());
    if (now < this.turnEndsAt) this.turnEndsAt = now + REPLY_MS;
  }

  /** The head of its response has come. To close it now could lose a message. */
  noteAnswered(): void {
    this.isAnswered = true;
    this.turnEndsAt = this.ports.ticks() + TURN_MS;
  }

  private giveWayAfterTurn(call: Call): boolean {
    const now = this.ports.ticks();
    if (now < this.turnEndsAt) return false;
    // A turn counts even if the server could not be reached in it, or other calls would wait for one turn after another.
    this.heardAt = Math.max(this.heardAt, this.turnEndsAt);
    return this.giveWay(call);
  }

  private hasAmpleRoom({ lease }: Call): boolean {
    return lease.budget.free >= AMPLE_BUDGET_BYTES && heapHasRoom(this.ports, AMPLE_HEAP);
  }
}
