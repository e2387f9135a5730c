import { AttributeCursor } from "../markup/attributes";

/** A part of each namespace's URI, which feeds spell loosely, and its usual prefix. The formats' own have none. */
const KNOWN = Object.freeze(
  [
    ["purl.org/dc/", "dc:"],
    ["purl.org/rss/1.0/modules/content", "content:"],
    ["purl.org/rss/1.0/modules/", "other:"],
    ["search.yahoo.com/mrss", "media:"],
    ["itunes.com/dtds/podcast", "itunes:"],
    ["purl.org/rss/1.0", ""],
    ["netscape.com/rdf/simple", ""],
    ["userland.com/rss", ""],
    ["w3.org/2005/atom", ""],
    ["purl.org/atom/ns", ""],
    ["/schemas/sitemap/", ""],
  ].map((pair) => Object.freeze(pair)),
);
const OTHER = "other:";
const MAX_BINDINGS = 24;
const MAX_PREFIX = 24;

interface Binding {
  /** With its colon, or empty for the default namespace. */
  readonly prefix: string;
  readonly usual: string;
  readonly depth: number;
}

function prefixOf(name: string): string {
  return name.slice(0, name.indexOf(":") + 1);
}

/** The prefixes that are in force. One that is never declared is taken at its word. */
export class Namespaces {
  private readonly bindings: Binding[];
  private readonly rootPrefix: string;

  /** The root's own namespace is the format's, whatever its URI. */
  constructor(root: string) {
    this.rootPrefix = prefixOf(root);
    this.bindings = [{ prefix: this.rootPrefix, usual: "", depth: -1 }];
  }

  /** Takes the source of a start tag. */
  declare(source: string, depth: number): void {
    if (!source.includes("xmlns")) return;
    const { bindings } = this;
    for (const cursor = new AttributeCursor(source); cursor.next() && bindings.length < MAX_BINDINGS;) {
      const { name } = cursor;
      if (name !== "xmlns" && (!name.startsWith("xmlns:") || name.length > MAX_PREFIX)) continue;
      const prefix = name === "xmlns" ? "" : `${name.slice("xmlns:".length)}:`;
      if (depth === 0 && prefix === this.rootPrefix) continue;
      const uri = cursor.value.toLowerCase();
      const usual = uri ? (KNOWN.find(([part]) => uri.includes(part))?.[1] ?? OTHER) : "";
      // Most declarations change nothing that is read, and need no place.
      const before = this.usualPrefix(prefix);
      if (usual !== before && (usual !== OTHER || KNOWN.some((known) => known[1] === before))) {
        bindings.push({ prefix, usual, depth });
      }
    }
  }

  /** The element at `depth` has ended. */
  forget(depth: number): void {
    const { bindings } = this;
    while (bindings[bindings.length - 1].depth >= depth) bindings.pop();
  }

  usualName(name: string): string {
    const prefix = prefixOf(name);
    return this.usualPrefix(prefix) + name.slice(prefix.length);
  }

  private usualPrefix(prefix: string): string {
    const { bindings } = this;
    for (let i = bindings.length - 1; i >= 0; i--) if (bindings[i].prefix === prefix) return bindings[i].usual;
    return prefix;
  }
}
