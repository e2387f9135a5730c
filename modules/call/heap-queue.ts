// Running out of XS's heap restarts a chip. So a call starts only when its share is free, beside what the others may yet take.
import { Failure } from "../base/failure";
import { noMemory } from "../base/memory/budget";
import { heapHasRoom, type HeapShare, SHARES } from "../base/memory/shares";
import type { Closable, Ports } from "../base/ports";
import type { Standing } from "./background";
import { MAX_WAITING_CALLS } from "./slots";

/** Nothing tells when the app lets go of its objects, so the heap is asked this often while a call waits. */
const POLL_MS = 50;
/** With no call running, only a result that is still being written out can make room. That gets this long. */
const LAST_WAIT_MS = 2000;
/** A call that has started holds at least this much of its share. */
const HELD_SLOTS = 400;
/** Any running call may yet take this much, for a reply's head. */
const LEAST_OWED_BYTES = 3072;
const WAITING_SLOTS = 200;

/** One call's place in the queue. */
export interface Ticket extends Standing {
  readonly share: HeapShare;
  /** The size of the input that it keeps on the budget while it waits. */
  readonly inputBytes: number;
  /** It waits for its turn beside a background request, or as one, and not for the heap. */
  isHeld?: boolean;
}

export class HeapQueue {
  private readonly tickets: Ticket[] = [];
  private timer?: Closable;
  /** When a call that had started last ended. */
  private endedAt = -Infinity;

  constructor(private readonly ports: Ports) {}

  /** True if the call may go on now. If not, it needs `wait`. Throws `Busy` if too many are waiting. */
  enter(ticket: Ticket): boolean {
    const { tickets } = this;
    tickets.push(ticket);
    if (this.admit(ticket, ticket.share)) return true;
    const waiting = tickets.filter((it) => it.start && !it.background === !ticket.background);
    // But for a background request, that one would be running.
    if (waiting[0]?.isHeld) waiting.shift();
    const inputBytes = waiting.reduce((sum, it) => sum + it.inputBytes, ticket.inputBytes);
    if (waiting.length < MAX_WAITING_CALLS && inputBytes <= this.ports.limits.inputBytes) return false;
    throw new Failure("Busy", `${waiting.length} calls are waiting for memory.`, "Try again when they end.", true);
  }

  wait(ticket: Ticket, start: () => void): void {
    ticket.start = start;
    this.timer ??= this.ports.startTimer(POLL_MS, () => this.poll());
  }

  /** The call lends its share until it resumes. */
  standAside(ticket: Ticket): void {
    ticket.owed = undefined;
    if (ticket.background) this.pollSoon();
  }

  /** For a call that goes on after a pause, in which it may have lent its share. False if it needs `wait`. */
  resume(ticket: Ticket): boolean {
    return !!ticket.owed || this.readmit(ticket);
  }

  /** With its request sent, a call holds all that a request takes. Only a reader, or long text, is still to come. */
  noteSent(ticket: Ticket): void {
    const { share } = ticket;
    ticket.background?.noteSent();
    ticket.owed = { slots: share.slots - SHARES.request.slots, bytes: share.bytes - SHARES.request.bytes };
  }

  leave(ticket: Ticket): void {
    const { tickets } = this;
    tickets.splice(tickets.indexOf(ticket), 1);
    if (!ticket.start) this.endedAt = this.ports.ticks();
    this.hold(ticket, false);
    if (ticket.background || !tickets.some((it) => it.start)) this.pollSoon();
  }

  private pollSoon(): void {
    this.timer?.close();
    this.timer = this.tickets.some((it) => it.start) ? this.ports.startTimer(0, () => this.poll()) : undefined;
  }

  private poll(): void {
    this.timer = undefined;
    const waiting = this.tickets.filter((it) => it.start && !it.call.aborted);
    for (const ticket of waiting) {
      const start = ticket.start as () => void;
      if (!(ticket.hasStarted ? this.readmit(ticket) : this.admit(ticket, ticket.share))) this.wait(ticket, start);
      else start();
    }
    const unserved = waiting.filter((it) => it.start && !it.isHeld);
    const call = unserved[unserved.length - 1]?.call;
    const hasWaited = call && Math.min(call.elapsedMs, this.ports.ticks() - this.endedAt) >= LAST_WAIT_MS;
    if (hasWaited && this.isStuck(unserved)) call.abort(noMemory("this call"));
  }

  /** No call is running that could make room; or only the app's, which may never end, and the waiting ones take the room. */
  private isStuck(waiting: Ticket[]): boolean {
    const running = this.tickets.filter((it) => !it.start);
    if (!running.length) return true;
    if (waiting.length < 2 || !running.every((it) => it.call.context.caller === "app" && !it.owed?.slots)) return false;
    const { slots, bytes } = waiting[0].share;
    return heapHasRoom(this.ports, { slots: slots - WAITING_SLOTS * (waiting.length - 1), bytes });
  }

  private readmit(ticket: Ticket): boolean {
    const rest = { slots: ticket.share.slots - HELD_SLOTS, bytes: SHARES.request.bytes };
    // With no other call at work, the heap is as it was when this one was admitted. A poll outlasts too much for that.
    return this.admit(ticket, rest, !ticket.background && !this.tickets.some((it) => it.owed && !it.call.isPaused));
  }

  private admit(ticket: Ticket, share: HeapShare, isSure = false): boolean {
    if (this.hold(ticket, !this.hasTurn(ticket))) return false;
    let { slots, bytes } = share;
    for (const { call, owed } of this.tickets) {
      if (!owed || call.isPaused) continue;
      slots += owed.slots;
      bytes += Math.max(owed.bytes, LEAST_OWED_BYTES);
    }
    if (!isSure && !heapHasRoom(this.ports, { slots, bytes })) return false;
    // A paused call may be waiting for this very one: for its token, or for the request that asks the owner's approval.
    for (const other of this.tickets) if (other.call.isPaused) other.owed = undefined;
    ticket.owed = share;
    ticket.start = undefined;
    ticket.background?.noteStarted();
    return (ticket.hasStarted = true);
  }

  private hasTurn(ticket: Ticket): boolean {
    const { tickets } = this;
    if (ticket.background) return ticket.background.mayStart(ticket.call, tickets);
    let hasTurn = true;
    for (const other of tickets) if (other.background?.makeWay(other, ticket) === false) hasTurn = false;
    return hasTurn;
  }

  /** The time that a background request takes is not held against another call's deadline. */
  private hold(ticket: Ticket, isHeld: boolean): boolean {
    if (isHeld === !!ticket.isHeld) return isHeld;
    if (!ticket.background) ticket.call[isHeld ? "stopClock" : "startClock"]();
    return (ticket.isHeld = isHeld);
  }
}
