import type { Output } from "../reader";
import { MAX_PIECE, replaceEvery } from "./characters";
import { IMAGE, labelOf, LINK_END, LINK_START } from "./line";
import type { References } from "./references";

/**
 * Text on its way out, with its links unresolved. The tokenizer sends it between tags, because the stack of a chip has
 * no room for the URL parser on top of the calls that lay a block out.
 */
export class Outbox {
  text = "";
  /** Written in parts, as a few short references can resolve to more than the heap holds. */
  private resolved = "";
  private wanted = true;

  constructor(
    private readonly output: Output,
    private readonly references: References,
  ) {}

  /** Returns false once the output is full. */
  send(): boolean {
    const parts = this.text.split(LINK_START);
    this.text = "";
    this.add(parts[0]);
    for (let i = 1; i < parts.length && this.wanted; i++) {
      const link = parts[i].split(LINK_END);
      const url = this.references.absolute(link[1]);
      this.add(url ? `[${escaped(link[0])}]${destination(url)}${link[2]}` : labelOf(link) + link[2]);
    }
    this.flush();
    return this.wanted;
  }

  private add(text: string): void {
    for (let image; this.wanted && text.includes(IMAGE);) {
      image = text.split(IMAGE, 3);
      text = text.slice(image.join(IMAGE).length + 1);
      const url = this.references.absolute(image[2]);
      this.append(image[0] + (url ? `![${escaped(image[1])}]${destination(url)}` : image[1]));
    }
    this.append(text);
  }

  private append(text: string): void {
    this.resolved += text;
    if (this.resolved.length > MAX_PIECE) this.flush();
  }

  private flush(): void {
    if (this.resolved && this.wanted) this.wanted = this.output.write(this.resolved);
    this.resolved = "";
  }
}

/** A bracket in a label, or a parenthesis in a URL, would end the link somewhere else. */
function escaped(label: string): string {
  if (!label.includes("]") || label.includes(IMAGE)) return label;
  return replaceEvery(replaceEvery(label, "[", "\\["), "]", "\\]");
}

function destination(url: string): string {
  return url.includes(")") || url.includes("(") ? `(<${url}>)` : `(${url})`;
}
