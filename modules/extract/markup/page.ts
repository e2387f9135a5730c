import type { Output, Reader } from "../reader";
import { type Blocks, Layout, type Style } from "./layout";
import { Outbox } from "./outbox";
import { References, type Resolve } from "./references";
import { visit } from "./tree";

export function markdownReader(output: Output, resolve: Resolve): Reader {
  return pageReader(output, "markdown", new References(resolve));
}

export function textReader(output: Output, resolve: Resolve): Reader {
  return pageReader(output, "text", new References(resolve));
}

function pageReader(output: Output, style: Style, references: References): Reader {
  const outbox = new Outbox(output, references);
  return visit(new Layout(new WholePage(outbox), style, references), outbox);
}

class WholePage implements Blocks {
  private started = false;
  private title = "";

  constructor(private readonly outbox: Outbox) {}

  block(gap: string, text: string): void {
    this.outbox.text += this.started ? gap + text : text;
    this.started = true;
  }

  titled(title: string): void {
    this.title = title;
  }

  /** A page that only a script fills in has at least its title to give. */
  finish(): void {
    if (!this.started) this.outbox.text = this.title;
  }
}
