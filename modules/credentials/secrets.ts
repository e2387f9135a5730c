import type { Lease } from "../base/memory/budget";
import { decodeBase64 } from "../base/text/base64";
import { Scan } from "../base/text/scan";
import { characterBoundary, decodeUtf8, encodeUtf8 } from "../base/text/utf8";
import { MIN_SECRET_CHARS } from "./credential";
import { reachOf, SECRETS_PER_BLOCK } from "./scan";

/** A longer secret is found in equal parts, which bounds what a stream holds back. Each is far too long to guess. */
const MAX_PART_CHARS = 256;
const BASIC = /^basic /i;
const NUMBER = /^[\d.e+-]+$/i;
const LINE_FEED = 0x0a;

/** What a server may echo of a secret: all of it, the last word of `Token abc`, or what a `Basic` secret encodes. */
export function echoesOf(secret: string): string[] {
  const space = secret.lastIndexOf(" ");
  const echoes = space < 0 ? [secret] : [secret, secret.slice(space + 1)];
  const bytes = BASIC.test(secret) && decodeBase64(echoes[1]);
  const pair = bytes && decodeUtf8(bytes.subarray(0, characterBoundary(bytes, bytes.length)));
  if (!pair) return echoes;
  const colon = pair.indexOf(":");
  // Many APIs take their key as the name, with a password that is empty or a single letter.
  return [...echoes, pair, pair.length - colon > MIN_SECRET_CHARS ? pair.slice(colon + 1) : pair.slice(0, colon)];
}

export function reachOfAll(secrets: readonly Secrets[]): number {
  return secrets.reduce((most, it) => Math.max(most, it.reach), 0);
}

/** Secrets in the blocks that `SecretScan` takes. */
export class Secrets {
  readonly blocks: Uint8Array[] = [];
  /** The most bytes that a spelling takes. */
  reach = 0;
  /** One of them could stand in JSON as a number. */
  hasNumber = false;
  private count = 0;

  /** Without a lease they lie in the script heap, which is for a few short ones. */
  constructor(private readonly lease?: Lease) {}

  /** Throws `Busy`. */
  add(secret: string): void {
    const size = Math.ceil(secret.length / Math.ceil(secret.length / MAX_PART_CHARS));
    for (let at = 0; at < secret.length; at += size) {
      const lines = secret.slice(at, at + size).split("\n");
      while (lines.length) this.addPart(lines.pop() as string);
    }
  }

  close(): void {
    for (const block of this.blocks.splice(0)) this.lease?.free(block);
  }

  private addPart(part: string): void {
    const { blocks, lease } = this;
    const entry = `\n${part}\n`;
    if (part.length < MIN_SECRET_CHARS || blocks.some((block) => Scan.find(block, entry, 0) >= 0)) return;
    const bytes = encodeUtf8(entry);
    const index = Math.floor(this.count / SECRETS_PER_BLOCK);
    const old = blocks[index] ?? Uint8Array.of(LINE_FEED);
    const size = old.length - 1 + bytes.length;
    const block = (blocks[index] = lease?.allocate(size) ?? new Uint8Array(size));
    block.set(old);
    block.set(bytes, old.length - 1);
    lease?.free(old);
    this.count++;
    this.reach = Math.max(this.reach, reachOf(bytes.length));
    this.hasNumber ||= NUMBER.test(part);
  }
}
