// A save that fails has erased flash for nothing: on a nearly full flash, every free sector once. A sector lasts 100,000
// erases, so failures are counted, and over time no more are let happen than are forgiven. So are the sectors of the files
// that a model writes itself, since it may rewrite one all day.
import { Failure } from "../base/failure";
import type { Files, Ports } from "../base/ports";
import { Debt } from "./debt";

/** When all failures so far will have been forgiven, in milliseconds since 1970. */
export const WEAR_KEY = "http_wear";
/** One failure is forgiven in this time, which makes 29,220 in ten years. */
export const FORGIVE_MS = 3 * 3_600_000;
/** With this many, a save has to show that it can succeed before it is written. */
export const FREE_FAILURES = 8;
/** With this many, the largest saves have to wait. Each further one halves the size that may still be written. */
const FAILURES_AT_LARGEST = 12;
export const MAX_FAILURES = 24;
const SECTOR_BYTES = 4096;
const LARGEST_BYTES = SECTOR_BYTES << (MAX_FAILURES - FAILURES_AT_LARGEST);
/** Counting the free flash walks every file, so this much is assumed. So many bytes of temporary files count as one failure. */
const ASSUMED_FREE_BYTES = 262144;
const MAX_MEASURED_ENTRIES = 512;

/** The same as `WEAR_KEY`, for the sectors that `write_file` has erased. */
export const REWRITES_KEY = "http_rewrites";
/** 1,024 sectors are forgiven in a day. Spread over `ASSUMED_FREE_BYTES`, that erases each 58,440 times in ten years. */
const SECTOR_MS = 86_400_000 / 1024;
/** So many may be owed, which lets a busy day borrow from quiet ones. */
export const MAX_OWED_SECTORS = 16384;
const MAX_REWRITES_MS = MAX_OWED_SECTORS * SECTOR_MS;

/** Beside its own sectors, a file is taken to erase one for its folder's entry. */
function rewriteMs(size: number): number {
  return (Math.ceil(size / SECTOR_BYTES) + 1) * SECTOR_MS;
}

/** About how much flash the files take. Only its changes matter, and reading erases nothing. */
function usedBytes(files: Files): number {
  const folders = [""];
  let bytes = 0;
  for (let entries = 0, folder; (folder = folders.pop()) !== undefined;) {
    for (const name of files.list(folder)) {
      if (++entries > MAX_MEASURED_ENTRIES) return bytes;
      const path = folder ? `${folder}/${name}` : name;
      const found = files.stat(path);
      if (found?.isFolder) folders.push(path);
      bytes += (found?.size ?? 0) + SECTOR_BYTES;
    }
  }
  return bytes;
}

function mustWait(subject: string, waitMs: number): Failure {
  const message = `${subject} has to wait, to keep the flash from wearing out.`;
  const failure = new Failure("RateLimited", message, `Wait ${Math.ceil(waitMs / 1000)} seconds, or save less.`, true);
  failure.details = { retry_after_ms: waitMs };
  return failure;
}

/** Counts the saves that wrote to the flash and then failed, and the sectors of rewritten files. */
export class Wear {
  private readonly failures: Debt;
  private readonly rewrites: Debt;
  /** The last size that did not fit, and what the files took then. */
  private overflow?: { readonly size: number; readonly usedBytes: number };

  constructor(
    private readonly ports: Ports,
    namespace: string,
  ) {
    this.failures = new Debt(ports, namespace, WEAR_KEY, (MAX_FAILURES + 1) * FORGIVE_MS);
    this.rewrites = new Debt(ports, namespace, REWRITES_KEY, MAX_REWRITES_MS + FORGIVE_MS);
  }

  get isStrained(): boolean {
    return this.waitMs(FREE_FAILURES) > 0;
  }

  /** Throws if a save of `size` bytes, or of an unknown size, must not be written now. */
  admit(size?: number): void {
    if (!this.isStrained) return;
    if (this.isKnownNotToFit(size)) {
      const hint = "Delete a file, save less, or ask the device's owner to free space.";
      throw new Failure("NoSpace", "The flash is still too full for this file.", hint);
    }
    const halvings = Math.floor(Math.log2(LARGEST_BYTES / Math.max(size ?? LARGEST_BYTES, SECTOR_BYTES)));
    const waitMs = this.waitMs(FAILURES_AT_LARGEST + Math.max(0, halvings));
    if (waitMs > 0) throw mustWait("So many saves have failed that this one", waitMs);
  }

  /** The same for a temporary file that is only read back. Those stop early, so that they never make a save wait. */
  admitScratch(): void {
    const waitMs = this.waitMs(FREE_FAILURES);
    if (waitMs > 0) throw mustWait("So much has been written that this file", waitMs);
  }

  /** Such a file counts as the share of the free sectors that it erased. Never throws. */
  addScratch(size: number): void {
    this.add(Math.min(1, (size + SECTOR_BYTES) / ASSUMED_FREE_BYTES));
  }

  /** `overflowSize` is the size for which there was no room, if that was the cause. Never throws. */
  addFailure(overflowSize?: number): void {
    this.add(1, overflowSize);
  }

  /** Throws if a file of `size` bytes that a model writes itself has to wait. */
  admitRewrite(size: number): void {
    const waitMs = Math.ceil(this.rewrites.owedMs + rewriteMs(size) - MAX_REWRITES_MS);
    if (waitMs > 0) throw mustWait("So much has been written that this file", waitMs);
  }

  /** Never throws. */
  addRewrite(size: number): void {
    if (!this.ports.hasDisk) this.rewrites.owe(this.rewrites.owedMs + rewriteMs(size));
  }

  private add(failures: number, overflowSize?: number): void {
    const { ports } = this;
    if (ports.hasDisk) return;
    const owedMs = Math.min(this.failures.owedMs + failures * FORGIVE_MS, MAX_FAILURES * FORGIVE_MS);
    // What was learned before the last quiet spell may no longer hold.
    if (owedMs <= FORGIVE_MS) this.overflow = undefined;
    this.failures.owe(owedMs);
    try {
      if (overflowSize !== undefined) this.overflow = { size: overflowSize, usedBytes: usedBytes(ports.files) };
    } catch {
      // The next save will report what is wrong with the files.
    }
  }

  private isKnownNotToFit(size?: number): boolean {
    const { overflow } = this;
    if (!overflow) return false;
    try {
      const freedBytes = Math.max(0, overflow.usedBytes - usedBytes(this.ports.files));
      return size === undefined ? !freedBytes : size >= overflow.size + freedBytes;
    } catch {
      // The save itself will report what is wrong with the files.
      return false;
    }
  }

  /** How long it is until fewer than `failures` are unforgiven. */
  private waitMs(failures: number): number {
    return Math.ceil(this.failures.owedMs - (failures - 1) * FORGIVE_MS);
  }
}
