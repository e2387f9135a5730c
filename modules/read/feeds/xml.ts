import { Failure, quote } from "../../base/failure";
import { VOID } from "../markup/elements";
import type { Tokens } from "../markup/tokenizer";
import { Namespaces } from "./namespaces";

const MAX_DEPTH = 16;

/** The elements of an XML document of a known kind, by depth. The root has depth 0, and its end ends the reading. */
export abstract class XmlDocument implements Tokens {
  done = false;
  /** The names of the outer elements, which are all that the formats give a meaning. */
  private readonly path: string[] = [];
  private namespaces: Namespaces | undefined = undefined;
  /** Namesakes of the innermost recorded element that are open below it. */
  private unrecorded = 0;

  constructor(
    private readonly what: string,
    private readonly roots: readonly string[],
  ) {}

  /** Names come in lower case, with the usual prefix of their namespace whatever the document calls it. */
  protected abstract enter(name: string, source: string, depth: number): void;
  protected abstract leave(name: string, depth: number): void;
  abstract text(text: string, isLiteral?: boolean): void;

  open(name: string, kind: number, source: string): void {
    const { path } = this;
    if (!this.namespaces && !this.roots.includes(name.slice(name.indexOf(":") + 1))) {
      throw this.refusal(`it starts with ${quote(`<${name}>`)}`);
    }
    const namespaces = (this.namespaces ??= new Namespaces(name));
    if (path.length === MAX_DEPTH) {
      if (name === path[MAX_DEPTH - 1] && !(kind & VOID)) this.unrecorded++;
      return;
    }
    const depth = path.push(name) - 1;
    namespaces.declare(source, depth);
    this.enter(namespaces.usualName(name), source, depth);
    if (kind & VOID) this.close(name);
  }

  /** Also closes what was left open inside, as the `<br>` of a careless feed is. */
  close(name: string): void {
    const { path, namespaces } = this;
    const depth = path.lastIndexOf(name);
    if (depth === MAX_DEPTH - 1 && this.unrecorded) return void this.unrecorded--;
    if (depth < 0 || !namespaces) return;
    this.unrecorded = 0;
    while (path.length > depth && !this.done) {
      this.leave(namespaces.usualName(path.pop() as string), path.length);
      namespaces.forget(path.length);
    }
    if (depth === 0) this.done = true;
  }

  end(): void {
    if (!this.namespaces) throw this.refusal("it has no XML element");
  }

  private refusal(why: string): Failure {
    const hint = 'Read it with mode "markdown" or "raw" to see what it is.';
    return new Failure("ExtractionFailed", `The document is not ${this.what}: ${why}.`, hint);
  }
}
