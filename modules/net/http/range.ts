/** Bytes `first` to `last` of a file, both included. `total` is its length, if the server knows it. */
export interface ContentRange {
  readonly first: number;
  readonly last: number;
  readonly total?: number;
}

const CONTENT_RANGE = /^bytes[ =](\d{1,15})-(\d{1,15})\/(?:(\d{1,15})|\*)$/i;
const ONE_RANGE = /^bytes *= *(\d*) *- *(\d*)$/i;

export function readContentRange(header = ""): ContentRange | undefined {
  const match = CONTENT_RANGE.exec(header);
  if (!match) return undefined;
  return { first: Number(match[1]), last: Number(match[2]), total: match[3] ? Number(match[3]) : undefined };
}

/** How much of what a request's `Range` asked for is in a 206. Without that header, it asked for the whole. */
export function compareRange(asked: string | undefined, sent: ContentRange | undefined): "all" | "start" | "other" {
  const match = ONE_RANGE.exec(asked ?? "bytes=0-");
  // Several ranges come as a multipart body, which names them itself.
  if (!match) return "all";
  if (!sent) return "other";
  const [, from, to] = match;
  const total = sent.total ?? Infinity;
  const first = from ? Number(from) : Math.max(0, total - Number(to));
  const last = Math.min(from && to ? Number(to) : Infinity, total - 1);
  if (sent.first !== first || sent.last > last) return "other";
  if (sent.last === last) return "all";
  return asked === undefined ? "other" : "start";
}
