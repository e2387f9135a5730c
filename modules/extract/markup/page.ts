import type { Output, Reader } from "../reader";
import { type Blocks, Layout, type Style } from "./layout";
import { withLinks } from "./line";
import { References, type Resolve } from "./references";
import { visit } from "./tree";

export function markdownReader(output: Output, resolve: Resolve): Reader {
  return visit(new WholePage(output, "markdown", new References(resolve)).layout);
}

export function textReader(output: Output, resolve: Resolve): Reader {
  return visit(new WholePage(output, "text", new References(resolve)).layout);
}

class WholePage implements Blocks {
  done = false;
  readonly layout: Layout;
  private started = false;

  constructor(
    private readonly output: Output,
    style: Style,
    private readonly references: References,
  ) {
    this.layout = new Layout(this, style, references);
  }

  block(gap: string, text: string): void {
    this.done = !this.output.write((this.started ? gap : "") + withLinks(text, this.references));
    this.started = true;
  }

  /** A page that only a script fills in has at least its title to give. */
  end(): void {
    const title = this.layout.title.text;
    if (!this.started && title) this.output.write(title);
  }
}
