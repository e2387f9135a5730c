/** Takes text. While a returned promise is pending, no more is offered. */
export type Write = (text: string) => void | Promise<void>;

// A slice has to fit beside a body that fills the heap, and escaping can make it six times as long.
const SLICE_CHARS = 192;
const GROWING_SLICE_CHARS = 48;
const GROWS = /[\0-\x08\x0b\x0e-\x1f]/;

function* stringPieces(text: string): Generator<string> {
  yield '"';
  for (let at = 0, { length } = text; at < length;) {
    let slice = text.slice(at, at + SLICE_CHARS);
    if (GROWS.test(slice)) slice = slice.slice(0, GROWING_SLICE_CHARS);
    const last = slice.charCodeAt(slice.length - 1);
    if (last >= 0xd800 && last < 0xdc00 && slice.length > 1) slice = slice.slice(0, -1);
    at += slice.length;
    yield JSON.stringify(slice).slice(1, -1);
  }
  yield '"';
}

/** `JSON.stringify(value)` in short pieces. It keeps its own stack, as XS's is too small to recurse on. */
function* jsonPieces(root: unknown): Generator<string> {
  const open: { holder: Record<string, unknown>; keys?: string[]; length: number; next: number }[] = [];
  for (let value = root; ;) {
    if (typeof value === "string" && value.length > GROWING_SLICE_CHARS) yield* stringPieces(value);
    else if (typeof value !== "object" || value === null) yield JSON.stringify(value) ?? "null";
    else {
      const holder = value as Record<string, unknown>;
      const keys = Array.isArray(value) ? undefined : Object.keys(holder).filter((key) => holder[key] !== undefined);
      open.push({ holder, keys, length: (keys ?? (value as unknown[])).length, next: 0 });
      yield keys ? "{" : "[";
    }
    let top;
    while ((top = open.at(-1)) && top.next === top.length) yield open.pop()?.keys ? "}" : "]";
    if (!top) return;
    const key = top.keys?.[top.next];
    yield (top.next ? "," : "") + (key === undefined ? "" : `${JSON.stringify(key)}:`);
    value = top.holder[key ?? top.next];
    top.next++;
  }
}

/** `value` as JSON and then `suffix`, in slices of a few hundred characters. */
export function* jsonSlices(value: unknown, suffix = ""): Generator<string> {
  let text = "";
  for (const piece of jsonPieces(value)) {
    text += piece;
    if (text.length < SLICE_CHARS) continue;
    yield text;
    text = "";
  }
  yield text + suffix;
}

// The linker freezes the prototypes of other functions by itself.
for (const generator of [stringPieces, jsonPieces, jsonSlices]) Object.freeze(generator.prototype);

/** Writes `value` as JSON and then `suffix`, without ever holding the whole text. */
export async function writeJson(value: unknown, write: Write, suffix = ""): Promise<void> {
  for (const slice of jsonSlices(value, suffix)) await write(slice);
}
