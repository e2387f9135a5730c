import { Failure } from "../../base/failure";
import { type JsonError, JsonReader, MAX_DEPTH, type Token } from "../../base/json/reader";
import { Scan } from "../../base/text/scan";

export function notJson({ message, isTooDeep }: Pick<JsonError, "message" | "isTooDeep">): Failure {
  const what = isTooDeep
    ? `The JSON is nested more than ${MAX_DEPTH} levels deep.`
    : `The body is not valid JSON: ${message}.`;
  return new Failure("ExtractionFailed", what, 'Use mode "raw" to see what was sent.');
}

/** The tokens of one or more documents, without those that their user has no use for. All are still checked. */
export class Tokens {
  readonly reader: JsonReader;
  /** The last token was a further piece of a long name, string or number. */
  isContinued = false;
  /** The containers that the user is in. The reader may be deeper, on its way out of one that was left. */
  private depth = 0;
  private hasMorePieces = false;
  private isDropping = false;
  private isCounting = false;
  private isSkipping = false;
  private decoded: Uint8Array | undefined = undefined;

  constructor(window: Uint8Array) {
    this.reader = new JsonReader({ window, many: true });
  }

  /** Throws a `JsonError`. */
  next(): Token {
    const { reader } = this;
    this.decoded = undefined;
    for (;;) {
      if (!this.isSkipping && (reader.depth > this.depth || this.isCounting)) {
        this.isSkipping = true;
        this.isDropping = false;
        reader.skip();
      }
      const token = reader.next();
      if (token === "more" || token === "done") return token;
      const isHidden = this.isSkipping ? reader.depth >= this.depth : this.isDropping;
      this.isContinued = this.hasMorePieces;
      this.hasMorePieces = reader.isPartial;
      this.isSkipping = false;
      this.isDropping &&= reader.isPartial || token === "name";
      if (isHidden) continue;
      this.isCounting = false;
      this.depth = reader.depth;
      return token;
    }
  }

  /** After a name, or a piece of one: passes over the member. */
  dropMember(): void {
    this.isDropping = true;
  }

  /** Passes over what is left of the value that `token` began. */
  dropValue(token: Token): void {
    if (token === "array" || token === "object") this.depth--;
    else this.isDropping = this.reader.isPartial;
  }

  /** Passes over what is left of the innermost container, its `end` included. */
  leave(): void {
    this.depth--;
  }

  /** Passes over the rest of the innermost container's children. Its `end` comes next, with their count. */
  countRest(): void {
    this.isCounting = true;
  }

  /** The last name or string as well-formed UTF-8. */
  bytes(): Uint8Array {
    return (this.decoded ??= this.reader.bytes());
  }

  /** Whether the last name is the one between two positions of `bytes`. */
  isNamed(bytes: Uint8Array, start: number, end: number): boolean {
    const { reader } = this;
    const length = end - start;
    const name = reader.isPlain ? undefined : this.bytes();
    if ((name ? name.length : reader.end - reader.start) !== length || reader.isPartial) return false;
    return Scan.sameLength(bytes, start, length, name ?? reader.window, name ? 0 : reader.start) === length;
  }
}
