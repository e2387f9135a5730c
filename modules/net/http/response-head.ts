import { Failure } from "../../base/failure";
import { Scan } from "../../base/text/scan";
import { encodeUtf8 } from "../../base/text/utf8";
import { schemesIn } from "./challenge";
import { type Cookie, MAX_COOKIE_CHARS, MAX_COOKIES, parseSetCookie } from "./cookies";

/** Lower-case names of the headers that a caller wants; `*` is all of them. */
export type HeaderChoice = readonly string[];

export interface HeadOptions {
  readonly choice?: HeaderChoice;
  /** The most that is held of one line, and of the chosen headers together. */
  readonly lineBytes: number;
  /** Lowers that, as things are when a long line comes. */
  readonly workableBytes?: (wanted: number) => number;
  /** A redirect will be followed, so its headers are of no use. */
  readonly followsRedirects?: boolean;
  /** `lineBytes + 1` to hold a line of the head in. Without it, they come from the script heap. */
  readonly line?: Uint8Array;
}

/** Any heap that a call could start on has room for this much text. */
const SHORT_BYTES = 768;

/** The most that may be held now, of text that has `bytes`. */
export function textLimit({ lineBytes, workableBytes }: HeadOptions, bytes: number): number {
  return bytes > SHORT_BYTES && workableBytes ? Math.max(SHORT_BYTES, workableBytes(lineBytes)) : lineBytes;
}

export const MAX_CHOSEN_HEADERS = 32;
const MAX_LOCATION_CHARS = 4096;
export const MAX_NEEDED_CHARS = 256;

export const REDIRECTS = Object.freeze([301, 302, 303, 307, 308]);

const NEEDED = Object.freeze([
  "location",
  "content-length",
  "transfer-encoding",
  "content-type",
  "content-encoding",
  "content-range",
  "connection",
  "retry-after",
] as const);
type NeededName = (typeof NEEDED)[number];
const NEEDED_NAMES: ReadonlySet<string> = Object.freeze(new Set(NEEDED));

const SPACE = 0x20;

/** A name's length and first letter, in either case. It tells most other headers from those that are read. */
function shapeOf(initial: number, length: number): number {
  return (length << 8) | initial | SPACE;
}

const READ_SHAPES: ReadonlySet<number> = Object.freeze(
  new Set([...NEEDED, "set-cookie", "www-authenticate"].map((name) => shapeOf(name.charCodeAt(0), name.length))),
);
const LENGTH = /^\d{1,15}$/;
/** Servers put all sorts of words in `Content-Encoding`. As in browsers, one that names no coding counts for nothing. */
const CODING = /^(x-)?(gzip|deflate|br|zstd|compress|bzip2|xz|lzma|lz4|snappy|sdch|dc[bz]|exi|aes128gcm|pack200-gzip)$/;
const CLOSE = /close/i;

/** Never quotes the server: its text could hold a secret, or words meant for the model. */
export function badResponse(what: string): Failure {
  return new Failure("RequestFailed", `The server sent ${what}.`, "Check the URL, or use another source.");
}

/** Whether the same request may get another status later. */
export function isPassingStatus(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** A status, the few headers that HTTP itself needs, and those that the caller chose. Others are not kept. */
export class ResponseHead {
  /** Of a 401's `www-authenticate`, it has only the schemes. */
  readonly needed: { [Name in NeededName | "www-authenticate"]?: string } = {};
  /** @internal What a redirect sets. */
  cookies?: Cookie[];
  /** The chosen headers, by lower-case name. Repeated ones are joined with commas. */
  readonly headers: [name: string, value: string][] = [];
  /** A chosen header did not fit, and is left out. */
  chosenTruncated = false;
  /** The body's length on the wire, where the head tells it. */
  length?: number;
  private chosenBytes = 0;
  private lastName = "";
  /** It is a redirect that will be followed. */
  private readonly isPassedOver: boolean;

  constructor(
    readonly status: number,
    private readonly isHttp11: boolean,
    private readonly options: HeadOptions,
  ) {
    this.isPassedOver = !!options.followsRedirects && REDIRECTS.includes(status);
  }

  /** A chosen header's value. */
  header(lowerCaseName: string): string | undefined {
    return this.headers.find((header) => header[0] === lowerCaseName)?.[1];
  }

  get keepsAlive(): boolean {
    const { connection = "", "content-length": length, "transfer-encoding": coding } = this.needed;
    return this.isHttp11 && !CLOSE.test(connection) && !(length && coding);
  }

  /** The content codings, in lower case. */
  get coding(): string {
    const words = this.needed["content-encoding"]?.toLowerCase().split(",");
    return (
      words
        ?.map((word) => word.trim())
        .filter((word) => CODING.test(word))
        .join(", ") || "identity"
    );
  }

  /** True if the line from `start` to `end` is surely of no use. It then counts as read, and is never made text. */
  skipsLine(bytes: Uint8Array, start: number, end: number): boolean {
    const initial = bytes[start];
    if (this.options.choice || initial <= SPACE) return false;
    const colon = Scan.find(bytes, ":", start);
    const endsInLetter = colon > start && colon < end && bytes[colon - 1] > SPACE && bytes[colon - 1] < 0x80;
    if (!endsInLetter || READ_SHAPES.has(shapeOf(initial, colon - start))) return false;
    this.lastName = "";
    return true;
  }

  addLine(line: string, wasCut: boolean): void {
    const initial = line[0];
    const folded = initial === " " || initial === "\t";
    const colon = folded ? -1 : line.indexOf(":");
    if (!folded) this.lastName = colon < 0 ? "" : line.slice(0, colon).trimEnd().toLowerCase();
    const name = this.lastName;
    const needed = NEEDED_NAMES.has(name);
    const { choice } = this.options;
    if (name === "location" && this.isPassedOver) this.headers.length = 0;
    const isWanted = !(this.isPassedOver && (name === "location" || this.needed.location));
    const chosen = name && isWanted && (choice?.includes(name) || choice?.includes("*"));
    if (name === "set-cookie" && this.isPassedOver && !folded && !wasCut) this.addCookie(line.slice(colon + 1).trim());
    else if (name === "www-authenticate" && this.status === 401) this.addChallenge(line.slice(colon + 1));
    if (!needed && !chosen) return;
    const value = line.slice(colon + 1).trim();
    if (needed) this.addNeeded(name as NeededName, value, folded, wasCut);
    if (chosen) this.addChosen(name, value, folded ? " " : ", ", wasCut);
  }

  /** How the body ends: in chunks, after a length, or, as an infinite length, with the connection. */
  frame(method: string): number | "chunked" {
    if (method === "HEAD" || this.status === 204 || this.status === 304) return (this.length = 0);
    const coding = this.needed["transfer-encoding"]?.toLowerCase();
    if (coding === "chunked") return "chunked";
    if (coding && coding !== "identity") throw badResponse("a Transfer-Encoding other than chunked");
    const lengths = this.needed["content-length"]?.split(",").map((it) => it.trim());
    if (!lengths) return Infinity;
    if (!lengths.every((it) => LENGTH.test(it))) throw badResponse("a Content-Length that is not a length");
    if (lengths.some((it) => Number(it) !== Number(lengths[0]))) throw badResponse("two different Content-Lengths");
    return (this.length = Number(lengths[0]));
  }

  private addNeeded(name: NeededName, value: string, folded: boolean, wasCut: boolean): void {
    const old = this.needed[name];
    if (old !== undefined && folded) value = `${old} ${value}`.trim();
    else if (old !== undefined && old !== value) {
      if (name === "location") throw badResponse("two different Locations");
      if (name !== "content-type") value = `${old}, ${value}`;
    }
    const limit = name === "location" ? MAX_LOCATION_CHARS : MAX_NEEDED_CHARS;
    if (name === "content-type" || name === "retry-after") value = value.slice(0, limit);
    else if (wasCut || value.length > limit) {
      throw badResponse(`a ${name} header of over ${Math.min(limit, textLimit(this.options, Infinity))} bytes`);
    }
    this.needed[name] = value;
  }

  private addCookie(value: string): void {
    const cookie = parseSetCookie(value);
    const cookies = (this.cookies ??= []);
    if (!cookie || cookies.length === MAX_COOKIES) return;
    const chars = cookies.reduce((sum, [name, text]) => sum + name.length + text.length, 0);
    if (chars + cookie[0].length + cookie[1].length <= MAX_COOKIE_CHARS) cookies.push(cookie);
  }

  private addChallenge(value: string): void {
    const schemes = [this.needed["www-authenticate"], schemesIn(value)].filter((it) => it).join(", ");
    if (schemes.length <= MAX_NEEDED_CHARS) this.needed["www-authenticate"] = schemes;
  }

  private addChosen(name: string, value: string, joint: string, wasCut: boolean): void {
    const known = this.headers.find((header) => header[0] === name);
    const bytes = wasCut
      ? Infinity
      : this.chosenBytes + encodeUtf8(known ? joint : name).length + encodeUtf8(value).length;
    const hasPlace = known || this.headers.length < MAX_CHOSEN_HEADERS;
    if (bytes > textLimit(this.options, bytes) || !hasPlace) {
      this.chosenTruncated = true;
      return;
    }
    this.chosenBytes = bytes;
    if (known) known[1] += joint + value;
    else this.headers.push([name, value]);
  }
}
