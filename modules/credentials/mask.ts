// Only a whole secret is masked: were its start masked alone, a model could guess it a character at a time.
import type { Lease } from "../base/memory/budget";
import type { Stage } from "../base/stage";
import { Codec } from "../base/text/codec";
import { decodeUtf8, encodeUtf8 } from "../base/text/utf8";
import { MAX_NEEDED_CHARS, type ResponseHead } from "../net/http/response-head";
import { MIN_SECRET_CHARS } from "./credential";
import { MaskStage, stageBytes } from "./mask-stage";
import { Masking } from "./masking";
import { reachOfAll, type Secrets } from "./secrets";

/** No message quotes more of a URL. */
const MAX_QUOTED_CHARS = 80;
const MAX_HEAP_CHARS = 256;
const STARS = /\*{8,}/;

/** Replaces each byte of a secret with `*`. Lengths stay, so pages fetched by offset still join. */
export class Mask {
  constructor(
    private readonly lease: Lease,
    private readonly secrets: readonly Secrets[],
    private readonly onMasked: () => void,
  ) {}

  get stageBytes(): number {
    return stageBytes(this.secrets);
  }

  get reach(): number {
    return reachOfAll(this.secrets);
  }

  stage(onMasked = this.onMasked): Stage {
    return new MaskStage(this.secrets, this.lease, onMasked);
  }

  /** Masks in place. False if there was no secret. */
  bytes(bytes: Uint8Array): boolean {
    const masking = new Masking(this.secrets, false);
    if (!masking.next(bytes, bytes.length)) return false;
    while (masking.next(bytes, bytes.length));
    return true;
  }

  text(text: string): string {
    if (text.length < MIN_SECRET_CHARS) return text;
    // A long text is a URL or a header, which is nearly always ASCII.
    const block = text.length > MAX_HEAP_CHARS ? this.lease.tryAllocate(text.length) : undefined;
    const bytes = block && Codec.put(block, 0, text) >= 0 ? block : encodeUtf8(text);
    if (this.bytes(bytes)) {
      text = decodeUtf8(bytes) as string;
      this.onMasked();
    }
    if (block) this.lease.free(block);
    return text;
  }

  head({ needed, headers }: ResponseHead): void {
    const type = needed["content-type"];
    // It was cut, perhaps inside a secret.
    if (type?.length === MAX_NEEDED_CHARS) needed["content-type"] = type.slice(0, type.indexOf(";") + 1).slice(0, -1);
    for (const name of Object.keys(needed) as (keyof typeof needed)[]) needed[name] &&= this.text(needed[name]);
    for (const header of headers) header.splice(0, 2, this.text(header[0]), this.text(header[1]));
  }

  /** Masks what is said about a call for `url`. A message may quote that URL, and cut it short inside a secret. */
  redactorFor(url: string): (text: string) => string {
    const masked = this.text(url);
    const starts: string[] = [];
    for (let at = 0, stars; masked !== url && (stars = STARS.exec(masked.slice(at))); at += stars[0].length) {
      at += stars.index;
      starts.push(url.slice(at, at + Math.min(stars[0].length, MAX_QUOTED_CHARS)));
      if (starts.length === MAX_QUOTED_CHARS / MIN_SECRET_CHARS) break;
    }
    return (text) => starts.reduce(maskCut, this.text(text));
  }
}

/** Masks the start of `secret` wherever `...` follows it. */
function maskCut(text: string, secret: string): string {
  for (let end = 0; (end = text.indexOf("...", end + 1)) > 0;) {
    let count = secret.length;
    while (count && !text.endsWith(secret.slice(0, count), end)) count--;
    text = text.slice(0, end - count) + "*".repeat(count) + text.slice(end);
  }
  return text;
}
