import type { Reader } from "../reader";
import { attribute } from "./attributes";
import { References, type Resolve } from "./references";
import { Tokenizer, type Tokens } from "./tokenizer";

/** A repeat is recognised among this many characters of the latest URLs. */
const MAX_REMEMBERED = 4096;

/** `emit` returns false when it wants no more. */
export function linksReader(emit: (url: string) => boolean, resolve: Resolve): Reader {
  return new Tokenizer(new Links(emit, new References(resolve)));
}

class Links implements Tokens {
  done = false;
  private recent = "\n";

  constructor(
    private readonly emit: (url: string) => boolean,
    private readonly references: References,
  ) {}

  open(name: string, _kind: number, source: string): void {
    if (name === "base") this.references.rebase(source);
    const url = (name === "a" || name === "area") && this.references.absolute(attribute(source, "href"));
    if (!url || this.recent.includes(`\n${url}\n`)) return;
    this.recent = `${this.recent}${url}\n`.slice(-MAX_REMEMBERED);
    this.done = !this.emit(url);
  }

  close(): void {}
  text(): void {}
  end(): void {}
}
