import type { Output, Reader } from "../reader";
import { BLOCK, FURNITURE, HEADING, ROOT, SILENT } from "./elements";
import { CERTAIN, CONTENT, DOUBTFUL, judge } from "./furniture";
import { Layout } from "./layout";
import { Outbox } from "./outbox";
import { References, type Resolve } from "./references";
import { OPENING, Sieve } from "./sieve";
import { NONE, visit, type Visitor } from "./tree";

export function articleReader(output: Output, resolve: Resolve): Reader {
  const references = new References(resolve);
  const outbox = new Outbox(output, references);
  return visit(new Article(outbox, references), outbox);
}

/** Follows the regions of a page, so that the sieve knows where each block stands and reading stops with the article. */
class Article implements Visitor {
  done = false;
  /** Nothing here can be wanted, not even for a page without an article. */
  private muted = false;
  private readonly layout: Layout;
  private readonly sieve: Sieve;
  private readonly blockDepths: number[] = [];
  private furnitureDepth = NONE;
  private furnitureVerdict = CERTAIN;
  private articleDepth = NONE;
  /** A `<main>`, or an `<article>` with the headline, whose end is the end of the answer. */
  private mainDepth = NONE;
  private proseBeforeMain = 0;

  constructor(outbox: Outbox, references: References) {
    this.sieve = new Sieve(outbox);
    this.layout = new Layout(this.sieve, "lean", references);
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    const layout = this.layout;
    const sieve = this.sieve;
    if (!(kind & BLOCK)) {
      return !(kind & FURNITURE) && (this.muted ? !(kind & SILENT) : layout.open(name, kind, source, depth));
    }
    if (this.furnitureDepth < NONE && this.isOverruledBy(name, kind, source)) this.furnitureDepth = NONE;
    const verdict = this.furnitureDepth < NONE || kind & (ROOT | HEADING) ? 0 : judge(name, kind, source);
    if (verdict > CONTENT && sieve.prose >= OPENING && kind === (kind & (BLOCK | FURNITURE))) {
      layout.endBlock(1);
      return false;
    }
    if (!layout.open(name, kind, source, depth)) return false;
    if (verdict > CONTENT) {
      this.furnitureDepth = depth;
      this.furnitureVerdict = verdict;
    } else if (this.furnitureDepth === NONE) this.findMain(name, depth);
    this.blockDepths.push(depth);
    this.moved();
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    if (kind) this.layout.close(name, kind, depth);
    if (!(kind & BLOCK)) return;
    const sieve = this.sieve;
    this.blockDepths.pop();
    if (depth === this.furnitureDepth) this.furnitureDepth = NONE;
    if (depth === this.articleDepth) this.articleDepth = NONE;
    if (depth === sieve.containerDepth) sieve.containerDepth = NONE;
    if (depth === this.mainDepth) {
      this.mainDepth = NONE;
      this.done = sieve.prose - this.proseBeforeMain >= OPENING;
    }
    this.moved();
  }

  text(text: string): void {
    if (!this.muted) this.layout.text(text);
  }

  end(): void {
    this.layout.end();
  }

  private moved(): void {
    const sieve = this.sieve;
    const blockDepths = this.blockDepths;
    const inFurniture = this.furnitureDepth < NONE;
    sieve.inFurniture = inFurniture;
    sieve.parentDepth = blockDepths[blockDepths.length - 2] ?? NONE;
    sieve.sameElement = false;
    this.muted = inFurniture && sieve.spareFull;
  }

  private findMain(name: string, depth: number): void {
    if (name === "article" && this.articleDepth === NONE) this.articleDepth = depth;
    const mainDepth = name === "main" ? depth : name === "h1" ? this.articleDepth : NONE;
    if (mainDepth === NONE || (this.mainDepth < NONE && this.sieve.prose >= OPENING)) return;
    this.mainDepth = mainDepth;
    this.proseBeforeMain = this.sieve.prose;
  }

  /** Whether an element shows that what was taken for furniture round it is a wrapper. */
  private isOverruledBy(name: string, kind: number, source: string): boolean {
    if (name === "main") return true;
    if (this.furnitureVerdict === CERTAIN || this.sieve.prose >= OPENING) return false;
    return name === "h1" || (this.furnitureVerdict === DOUBTFUL && judge(name, kind, source) === CONTENT);
  }
}
