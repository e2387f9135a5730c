import type { Output, Reader } from "../reader";
import { type Blocks, Layout, type Style } from "./layout";
import { withLinks } from "./line";
import { References, type Resolve } from "./references";
import { visit } from "./tree";

export function markdownReader(output: Output, resolve: Resolve): Reader {
  return pageReader(output, "markdown", new References(resolve));
}

export function textReader(output: Output, resolve: Resolve): Reader {
  return pageReader(output, "text", new References(resolve));
}

function pageReader(output: Output, style: Style, references: References): Reader {
  return visit(new Layout(new WholePage(output, references), style, references));
}

class WholePage implements Blocks {
  done = false;
  private started = false;
  private title = "";

  constructor(
    private readonly output: Output,
    private readonly references: References,
  ) {}

  block(gap: string, text: string): void {
    this.done = !this.output.write((this.started ? gap : "") + withLinks(text, this.references));
    this.started = true;
  }

  titled(title: string): void {
    this.title = title;
  }

  /** A page that only a script fills in has at least its title to give. */
  finish(): void {
    if (!this.started && this.title) this.output.write(this.title);
  }
}
