import type { Sink } from "../../base/stage";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { attribute } from "./attributes";
import { References, REFERENCES_BYTES } from "./references";
import { Tokenizer, TOKENIZER_BYTES, type Tokens } from "./tokenizer";

/** A repeat is recognised among this many bytes of the latest URLs. */
const REMEMBERED_BYTES = 4096;
export const LINKS_BYTES = TOKENIZER_BYTES + REFERENCES_BYTES + REMEMBERED_BYTES;

/** `emit` returns false when it wants no more. */
export function linksReader(emit: (url: string) => boolean, reading: Reading): Sink {
  return new Tokenizer(new Links(emit, reading), "html", reading.space.take(TOKENIZER_BYTES));
}

class Links implements Tokens {
  done = false;
  readonly ignoresText = true;
  private readonly references: References;
  /** Each between line feeds, so that the engine can search them. URLs are ASCII, and can be cut anywhere. */
  private readonly recent: TextBuffer;

  constructor(
    private readonly emit: (url: string) => boolean,
    reading: Reading,
  ) {
    this.references = new References(reading);
    this.recent = new TextBuffer(reading.space.take(REMEMBERED_BYTES));
  }

  open(name: string, _kind: number, source: string): void {
    if (name === "base") this.references.rebase(source);
    else if (name === "meta") this.references.refresh(source);
    const url = (name === "a" || name === "area") && this.references.absolute(attribute(source, "href"));
    if (!url || this.recent.text().includes(`\n${url}\n`)) return;
    const entry = `\n${url}\n`;
    this.recent.remove(0, Math.max(0, this.recent.length + entry.length - REMEMBERED_BYTES));
    this.recent.add(entry);
    this.done = !this.emit(url);
  }

  dropped(name: string): void {
    this.references.dropped(name);
  }

  close(): void {}
  text(): void {}
  end(): void {}
}
