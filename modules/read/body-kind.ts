import type { ByteBuffer } from "../base/memory/buffer";
import { charsetLabel, type MediaKind, mediaKind } from "../net/http/media-type";
import { DeclarationSearch, isWide } from "./charsets/declaration";
import { decodeText } from "../base/text/decode-text";
import { byteOrderMark, looksBinary, unmarkedUtf16 } from "./charsets/sniff";

const MARKUP_TYPE = /html|xml/i;
/** A document that has not named its charset in so many bytes is not searched on. */
const SEARCHED_BYTES = 65536;
const PIECE_BYTES = 1024;

/** Finds out what a body is, from its type and its start, so that every page of it is read the same way. */
export class BodyKind {
  /** Its charset is one that the document names itself. */
  isSelfDeclared = false;
  private readonly media: MediaKind;
  private label: string | undefined;
  private search: DeclarationSearch | undefined;
  private searched = 0;

  /** `opening` gets the body's first bytes from its owner. */
  constructor(
    private readonly type: string | undefined,
    private readonly opening: ByteBuffer,
  ) {
    this.media = mediaKind(type);
    this.label = charsetLabel(type);
    this.search = !this.label && MARKUP_TYPE.test(type ?? "") ? new DeclarationSearch() : undefined;
  }

  get markBytes(): number {
    return this.mark?.length ?? 0;
  }

  /** Under a type that is not text, only flawless UTF-8 counts as text. */
  get mayRepair(): boolean {
    return this.media === "text" || !!this.label || !this.type;
  }

  observe(bytes: Uint8Array): void {
    for (let at = 0; this.search && at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.subarray(at, at + PIECE_BYTES);
      this.label = this.search.next(decodeText(piece));
      this.isSelfDeclared = this.label !== undefined;
      if (this.label || (this.searched += piece.length) >= SEARCHED_BYTES) this.search = undefined;
    }
  }

  settle(): { label: string | undefined; isBinary: boolean } {
    const opening = this.opening.piece(0);
    const isText = this.media === "text";
    const shown = this.mark?.name ?? (isText ? unmarkedUtf16(opening) : undefined);
    const label = this.media === "binary" ? undefined : (shown ?? this.label);
    const isBinary = this.media === "binary" || (!isWide(label) && looksBinary(opening, isText));
    this.label = label;
    return { label, isBinary };
  }

  /** A mark with nothing after it is just two bytes. */
  private get mark(): { name: string; length: number } | undefined {
    const { opening } = this;
    return this.media === "text" || opening.length > 2 ? byteOrderMark(opening.piece(0)) : undefined;
  }
}
