// A reader is a stage or a sink for a document's UTF-8, which turns it into an answer as it streams past. What it has to keep
// from one piece to the next is in its workspace; the heap sees one item or one URL at a time.
import type { Language } from "./language";
import type { Workspace } from "./store/workspace";

/** Makes an absolute http(s) URL against the page's URL, or against `base`; undefined when it cannot. */
export type Resolve = (reference: string, base?: string) => string | undefined;

/** What a reader is given for one document. */
export interface Reading {
  readonly space: Workspace;
  readonly language: Language;
  readonly resolve: Resolve;
  /** Tells the model of something that was dropped, guessed or not readable. Repeats are ignored. */
  hint(sentence: string): void;
}

/** Where an answer that is text goes. It applies the call's `offset` and cap, so readers know neither. */
export interface TextOutput {
  /** Takes whole characters. Returns false once the cap is passed. */
  writeBytes(bytes: Uint8Array): boolean;
}
