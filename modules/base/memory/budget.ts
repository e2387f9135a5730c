import { Failure } from "../failure";
import type { Closable, HostMemory } from "../ports";

/** No reservation takes this last part, so that a short input, such as a cancellation, can always be read. */
const SLACK_BYTES = 2048;

/** For a host whose heap grows as it is needed. */
export const PLAIN_MEMORY: HostMemory = Object.freeze({
  bytes: 16 * 1024 * 1024,
  handshakeBytes: 0,
  tlsBytes: 0,
  inflateBytes: 0,
  allocate: (bytes: number) => new Uint8Array(bytes),
  free() {},
});

/** The memory for everything whose size the outside chooses. It is only ever used through a `Lease`. */
export class Budget {
  /** What the leases hold, and the most that they have held. */
  used = 0;
  peak = 0;
  /** What they hold or have been promised. */
  private committed = 0;
  private readonly leases: Lease[] = [];
  private loan?: { readonly bytes: number; readonly recall: () => void };

  constructor(readonly memory: HostMemory = PLAIN_MEMORY) {}

  get size(): number {
    return this.memory.bytes;
  }

  /** What is neither held nor promised. */
  get free(): number {
    return this.size - this.committed;
  }

  /** An empty lease. */
  lease(): Lease {
    const lease = new Lease(this);
    this.leases.push(lease);
    return lease;
  }

  /** Lets one thing that can be done without use memory that lies idle. `recall` has to free it at once. */
  lend(bytes: number, recall: () => void): Closable {
    this.recallLoan();
    const loan = (this.loan = { bytes, recall });
    return { close: () => void (this.loan === loan && (this.loan = undefined)) };
  }

  /** For `Lease`: a block from the host, which may have none in one piece. */
  allocate(bytes: number): Uint8Array | undefined {
    return this.memory.allocate(bytes) ?? (this.recallLoan() ? this.memory.allocate(bytes) : undefined);
  }

  /** For `Lease`: its use and its commitment have changed by this much. */
  account(used: number, committed: number): void {
    this.used += used;
    this.committed += committed;
    if (this.used > this.peak) this.peak = this.used;
    if (this.loan && this.used + this.loan.bytes > this.size) this.recallLoan();
  }

  /** For `Lease`: serves the waiting leases that fit, oldest first. One that nothing can make room for gets what there is. */
  serve(closed?: Lease): void {
    if (closed) this.leases.splice(this.leases.indexOf(closed), 1);
    for (let at = 0; at < this.leases.length; at++) {
      const lease = this.leases[at];
      const { shortfall } = lease;
      if (shortfall === undefined) continue;
      const spare = Math.max(0, this.free - SLACK_BYTES);
      if (shortfall - lease.leeway <= spare || !this.leases.some((it) => it.isAtWork))
        lease.grant(Math.min(shortfall, spare));
    }
  }

  private recallLoan(): boolean {
    const { loan } = this;
    this.loan = undefined;
    loan?.recall();
    return !!loan;
  }
}

/**
 * One owner's share of the budget. It draws on what it has reserved, and past that on what nobody has.
 * Closing it frees all its blocks, which must not be used again.
 */
export class Lease implements Closable {
  used = 0;
  private reserved = 0;
  private hasReserved = false;
  private isClosed = false;
  private request?: { readonly bytes: number; leastBytes: number; readonly onGranted: () => void };
  private readonly blocks: Uint8Array[] = [];

  constructor(readonly budget: Budget) {}

  /** How much more it can take now. */
  get room(): number {
    return this.isClosed ? 0 : this.share - this.used + this.budget.free;
  }

  /** It will give its memory back without needing anyone else's first. */
  get isAtWork(): boolean {
    return this.hasReserved && !this.request;
  }

  /** While it waits: how much more it has to be promised. */
  get shortfall(): number | undefined {
    return this.request && Math.max(0, this.used + this.request.bytes - this.share);
  }

  /** How much of that it can do without. */
  get leeway(): number {
    return this.request ? this.request.bytes - this.request.leastBytes : 0;
  }

  /** Calls `onGranted`, at once if it can, when `bytes` more than are in use are set aside, or all that ever can be. */
  reserve(bytes: number, onGranted: () => void): void {
    if (this.isClosed) return;
    this.request = { bytes, leastBytes: bytes, onGranted };
    this.budget.serve();
  }

  /** From now on, the reservation that waits takes what there is, if that is at least `bytes`. */
  settleFor(bytes: number): void {
    if (this.request) this.request.leastBytes = bytes;
    this.budget.serve();
  }

  /** Sets aside `bytes` more than are in use, or as many as there is room for, without a wait. */
  claim(bytes: number): void {
    this.update(this.used, Math.max(this.reserved, this.used + Math.min(bytes, this.room)));
  }

  /** For `Budget`. */
  grant(bytes: number): void {
    const { request } = this;
    this.request = undefined;
    this.hasReserved = true;
    this.update(this.used, this.share + bytes);
    request?.onGranted();
  }

  /** Lowers what is set aside to `bytes` more than is in use. */
  reduce(bytes: number): void {
    this.update(this.used, Math.min(this.reserved, this.used + bytes));
    this.budget.serve();
  }

  /** Gives back what is reserved and not in use, while its owner waits for something else. */
  rest(): void {
    this.unreserve(false);
  }

  /** The same for good: all that it still holds will be given back without a wait for memory. */
  finish(): void {
    this.unreserve(true);
  }

  /** Counts memory that something else allocates, such as TLS. False if there is no room. */
  charge(bytes: number): boolean {
    if (bytes > this.room) return false;
    this.update(this.used + bytes, this.reserved);
    return true;
  }

  refund(bytes: number): void {
    if (!this.isClosed) this.update(this.used - bytes, this.reserved);
  }

  /** One block of zeros. A chip has few large ones: anything over a few KB belongs in a `ByteBuffer`. */
  tryAllocate(bytes: number): Uint8Array | undefined {
    if (!this.charge(bytes)) return undefined;
    const block = this.budget.allocate(bytes);
    if (block) this.blocks.push(block);
    else this.refund(bytes);
    return block;
  }

  /** The same, or throws `Busy`. */
  allocate(bytes: number): Uint8Array {
    const block = this.tryAllocate(bytes);
    if (!block) throw noMemory("this call");
    return block;
  }

  /** Frees a block before the lease closes. */
  free(block: Uint8Array): void {
    const at = this.blocks.lastIndexOf(block);
    if (at < 0) return;
    this.blocks.splice(at, 1);
    this.refund(block.length);
    this.budget.memory.free(block);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const block of this.blocks.splice(0)) this.budget.memory.free(block);
    this.update(0, 0);
    this.budget.serve(this);
  }

  private get share(): number {
    return this.used > this.reserved ? this.used : this.reserved;
  }

  private unreserve(isAtWork: boolean): void {
    this.request = undefined;
    this.hasReserved = isAtWork;
    this.update(this.used, 0);
    this.budget.serve();
  }

  private update(used: number, reserved: number): void {
    // Every block passes here twice, and a getter would cost more than the rest.
    const { used: usedBefore, reserved: reservedBefore } = this;
    const shareBefore = usedBefore > reservedBefore ? usedBefore : reservedBefore;
    this.used = used;
    this.reserved = reserved;
    this.budget.account(used - usedBefore, (used > reserved ? used : reserved) - shareBefore);
  }
}

export function noMemory(what: string): Failure {
  return new Failure("Busy", `The device has too little free memory for ${what}.`, "Ask for less, or try later.", true);
}
