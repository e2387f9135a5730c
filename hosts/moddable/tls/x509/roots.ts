import { equal } from "../bytes";
import type { Primitives } from "../primitives";
import { type Certificate, parseCertificate, subjectOf } from "./certificate";
import { Der, SEQUENCE } from "./der";

/** A place that holds trusted certificates, one after another: as PEM text, or as DER. */
export interface RootSource {
  readonly name: string;
  read(): string | Uint8Array | undefined;
}

export interface FoundRoots {
  readonly roots: Certificate[];
  /** The name of a source that could not be read. The others count all the same. */
  unreadable?: string;
}

const MAX_FOUND_ROOTS = 6;
const BEGIN = "-----BEGIN CERTIFICATE-----";
const END = "-----END CERTIFICATE-----";

/** The roots that one of `certificates` names as its issuer. Only those are parsed and kept. */
export function findRoots(
  primitives: Primitives,
  sources: Iterable<RootSource>,
  certificates: readonly Certificate[],
): FoundRoots {
  const found: FoundRoots = { roots: [] };
  const consider = (bytes: Uint8Array): void => {
    const subject = subjectOf(bytes);
    if (found.roots.length < MAX_FOUND_ROOTS && certificates.some(({ issuer }) => equal(issuer, subject)))
      found.roots.push(parseCertificate(bytes));
  };
  for (const source of sources) {
    try {
      const content = source.read();
      if (typeof content === "string") readPem(primitives, content, consider);
      else if (content) for (const list = new Der(content); list.next !== undefined;) consider(list.element(SEQUENCE));
    } catch {
      found.unreadable = source.name;
    }
  }
  return found;
}

function readPem(primitives: Primitives, text: string, consider: (bytes: Uint8Array) => void): void {
  let start = text.indexOf(BEGIN);
  if (start < 0 && text.trim() !== "") throw new SyntaxError("not PEM");
  while (start >= 0) {
    const end = text.indexOf(END, start);
    if (end < 0) throw new SyntaxError("PEM cut short");
    consider(primitives.fromBase64(text.slice(start + BEGIN.length, end)));
    start = text.indexOf(BEGIN, end);
  }
}
