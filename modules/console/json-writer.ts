/** Takes text. While a returned promise is pending, no more is offered. */
export type Write = (text: string) => void | Promise<void>;

// A slice has to fit beside a body that fills the heap, and escaping can make it six times as long.
const SLICE_CHARS = 192;
const GROWING_SLICE_CHARS = 48;
const GROWS = /[\0-\x08\x0b\x0e-\x1f]/;

/** An object, array or long string that is being written. */
interface Open {
  readonly value: unknown;
  readonly keys?: string[];
  readonly length: number;
  readonly closer: string;
  at: number;
}

/** Keeps its own stack, as XS's is too small to recurse on, and is no generator, whose frame would take a kilobyte. */
class JsonSlices implements IterableIterator<string> {
  private readonly open: Open[] = [];
  private opening: string;

  constructor(
    root: unknown,
    private suffix: string,
  ) {
    this.opening = this.enter(root);
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<string> {
    let text = this.opening;
    this.opening = "";
    while (this.open.length && text.length < GROWING_SLICE_CHARS) text += this.advance(this.open[this.open.length - 1]);
    if (!this.open.length) {
      text += this.suffix;
      this.suffix = "";
    }
    return text ? { value: text } : { done: true, value: undefined };
  }

  /** All of a short value, or the first mark of another. */
  private enter(value: unknown): string {
    const isLongText = typeof value === "string" && value.length > GROWING_SLICE_CHARS;
    if (!isLongText && (typeof value !== "object" || value === null)) return JSON.stringify(value) ?? "null";
    const marks = isLongText ? '""' : Array.isArray(value) ? "[]" : "{}";
    const holder = value as Record<string, unknown>;
    const keys = marks === "{}" ? Object.keys(holder).filter((key) => holder[key] !== undefined) : undefined;
    this.open.push({ value, keys, length: (keys ?? (value as unknown[])).length, closer: marks[1], at: 0 });
    return marks[0];
  }

  private advance(top: Open): string {
    if (top.at === top.length) return (this.open.pop() as Open).closer;
    if (typeof top.value === "string") {
      const slice = sliceAt(top.value, top.at);
      top.at += slice.length;
      return JSON.stringify(slice).slice(1, -1);
    }
    const index = top.at++;
    const key = top.keys?.[index];
    const prefix = (index ? "," : "") + (key === undefined ? "" : `${JSON.stringify(key)}:`);
    return prefix + this.enter((top.value as Record<string, unknown>)[key ?? index]);
  }
}

function sliceAt(text: string, at: number): string {
  let slice = text.slice(at, at + SLICE_CHARS);
  if (GROWS.test(slice)) slice = slice.slice(0, GROWING_SLICE_CHARS);
  const last = slice.charCodeAt(slice.length - 1);
  const splitsPair = last >= 0xd800 && last < 0xdc00 && slice.length > 1;
  return splitsPair ? slice.slice(0, -1) : slice;
}

/** `JSON.stringify(value)` and then `suffix`, in slices of a few hundred characters at most. */
export function jsonSlices(value: unknown, suffix = ""): IterableIterator<string> {
  return new JsonSlices(value, suffix);
}

/** Writes `value` as JSON and then `suffix`, without ever holding the whole text. */
export async function writeJson(value: unknown, write: Write, suffix = ""): Promise<void> {
  for (const slice of jsonSlices(value, suffix)) await write(slice);
}
