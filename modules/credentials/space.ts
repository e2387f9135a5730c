const PIECE_CHARS = 256;

/** A chip's heap has room for about three copies of the longest token, so work on one takes it a piece at a time. */
export function forEachPiece(text: string, visit: (piece: string) => void, from = 0, to = text.length): void {
  for (let at = from; at < to; at += PIECE_CHARS) visit(text.slice(at, Math.min(at + PIECE_CHARS, to)));
}
