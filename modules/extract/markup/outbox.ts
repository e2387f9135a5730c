import type { Output } from "../reader";
import { withLinks } from "./line";
import type { References } from "./references";

/**
 * Text on its way out, with its links unresolved. The tokenizer sends it between tags, because the stack of a chip has
 * no room for the URL parser on top of the calls that lay a block out.
 */
export class Outbox {
  text = "";

  constructor(
    private readonly output: Output,
    private readonly references: References,
  ) {}

  /** Returns false once the output is full. */
  send(): boolean {
    const { text } = this;
    this.text = "";
    return this.output.write(withLinks(text, this.references));
  }
}
