import { native } from "../../base/core/native";
import { decodeUtf8 } from "../../base/text/utf8";

/** Holds a `Declaration` of core/base/base-declaration.h, which starts with its label. */
const STATE_BYTES = 44;
const WIDE_CHARSET = /^(utf-?(16|32)|ucs|unicode)/;

const find = native<(state: Uint8Array, piece: Uint8Array) => number>("core_declarationFind");

/** Whether a label names a charset in which ASCII is not itself. */
export function isWide(label: string | undefined): boolean {
  return label !== undefined && WIDE_CHARSET.test(label);
}

/** Looks through a document, piece by piece, for the charset that it declares for itself. */
export class DeclarationSearch {
  private readonly state = new Uint8Array(STATE_BYTES);

  /** Gives the label in lower case, once it has come. */
  next(piece: Uint8Array): string | undefined {
    const length = find(this.state, piece);
    const label = length ? decodeUtf8(this.state.subarray(0, length)) : undefined;
    // A declaration that could be read as ASCII is not in a wide charset, whatever it says.
    return isWide(label) ? "utf-8" : label;
  }
}
