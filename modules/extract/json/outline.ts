import { byteLength, countChars, sliceChars } from "../measure";
import type { Output, Reader } from "../reader";
import { JsonParser } from "./parser";
import type { Contents, Key, Kind, Scalar, Visit } from "./visit";

/** Elements differ, so the first few of each array are merged. The rest are only counted. */
const SAMPLED_ELEMENTS = 8;
const MAX_LISTED_KEYS = 100;
const MAX_SAMPLE_CHARS = 40;
const MAX_PATH_BYTES = 200;
const MAX_LEVELS = 12;
/** What is remembered of the lines under one array, so as not to repeat them. */
const MAX_SEEN_BYTES = 4096;

const IDENTIFIER = /^[A-Za-z_]\w*?$/;

function pathTo(path: string, key: Key): string {
  if (typeof key === "string" && IDENTIFIER.test(key)) return `${path}.${key}`;
  return `${path || "."}[${typeof key === "string" ? JSON.stringify(key) : ""}]`;
}

/** A document's shape, a line for each jq path: `.days[].high: number 21.5`, `.days: array of 7`. */
class Outline {
  isFull = false;
  private seen = "\n";
  private seenBytes = 0;
  private openArrays = 0;

  constructor(private readonly output: Output) {}

  visit(path: string, level: number): Visit {
    return (kind, value) => {
      if (kind === "string") return this.string(path);
      if (value === undefined) return this.container(path, level, kind);
      this.line(path, kind, sampleOf(value));
      return undefined;
    };
  }

  private string(path: string): Contents {
    let sample = "";
    const contents = {
      satisfied: false,
      text(piece: string): void {
        sample += piece;
        contents.satisfied = countChars(sample) > MAX_SAMPLE_CHARS;
      },
      end: (): void => {
        const shown = JSON.stringify(sliceChars(sample, 0, MAX_SAMPLE_CHARS));
        this.line(path, "string", ` ${shown}${contents.satisfied ? "..." : ""}`);
      },
    };
    return contents;
  }

  private container(path: string, level: number, kind: Kind): Contents {
    const isArray = kind === "array";
    let listed = 0;
    if (isArray) this.openArrays++;
    return {
      child: (key) => {
        const most = !isArray ? MAX_LISTED_KEYS : this.seenBytes < MAX_SEEN_BYTES ? SAMPLED_ELEMENTS : 1;
        if (key === null || listed >= most || level === MAX_LEVELS) return undefined;
        const inner = pathTo(path, key);
        if (byteLength(inner) > MAX_PATH_BYTES) return undefined;
        listed++;
        return this.visit(inner, level + 1);
      },
      end: (count) => {
        if (isArray && --this.openArrays === 0) {
          this.seen = "\n";
          this.seenBytes = 0;
        }
        if (isArray) this.line(path, kind, ` of ${count}`);
        else if (count === 0 || count > listed)
          this.line(path, kind, ` of ${count} keys${count ? `, ${listed} listed` : ""}`);
      },
    };
  }

  private line(path: string, kind: Kind, detail: string): void {
    const head = `${path || "."}: ${kind}`;
    if (this.openArrays) {
      if (this.seen.includes(`\n${head}\n`)) return;
      if (this.seenBytes < MAX_SEEN_BYTES) {
        this.seen += `${head}\n`;
        this.seenBytes += byteLength(head);
      }
    }
    this.isFull = !this.output.write(`${head}${detail}\n`);
  }
}

function sampleOf(value: Scalar): string {
  return value === null || Number.isNaN(value) ? "" : ` ${value}`;
}

export function outlineReader(output: Output): Reader {
  const outline = new Outline(output);
  return new JsonParser(outline.visit("", 0), () => outline.isFull);
}
