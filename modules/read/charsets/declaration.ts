/** How much of a `<meta>` may lie in the piece before. */
const OVERLAP_CHARS = 128;

const DECLARED_CHARSET =
  /(?:<meta\s[^>]*?charset|^\s*?<\?xml\s[^>]*?encoding)\s{0,16}=\s{0,16}["']?\s{0,16}([\w.:-]{1,40})["'\s;/>]/;
const WIDE_CHARSET = /^(utf-?(16|32)|ucs|unicode)/;

/** Whether a label names a charset in which ASCII is not itself. */
export function isWide(label: string | undefined): boolean {
  return label !== undefined && WIDE_CHARSET.test(label);
}

/** Looks through a document, piece by piece, for the charset that it declares for itself. */
export class DeclarationSearch {
  private tail = "";

  /** Gives the label in lower case, once it has come. */
  next(piece: string): string | undefined {
    const text = this.tail + piece.toLowerCase();
    this.tail = text.slice(-OVERLAP_CHARS);
    // XS runs the expression ten times slower than it looks for a word.
    if (!text.includes("charset") && !text.includes("<?xml")) return undefined;
    const label = DECLARED_CHARSET.exec(text)?.[1];
    // A declaration that could be read as ASCII is not in a wide charset, whatever it says.
    return isWide(label) ? "utf-8" : label;
  }
}
