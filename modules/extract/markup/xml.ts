import { Failure, quote } from "../../capability/failure";
import { VOID } from "./elements";
import type { Tokens } from "./tokenizer";

/** The elements of an XML document of a known kind, by depth. The root has depth 0, and its end ends the reading. */
export abstract class XmlDocument implements Tokens {
  done = false;
  /** The names of the outer elements, which are all that the formats give a meaning. */
  private readonly path: string[] = [];
  private prefix: string | undefined;
  /** Namesakes of the innermost recorded element that are open below it. */
  private unrecorded = 0;

  constructor(
    private readonly what: string,
    private readonly roots: string,
  ) {}

  /** Names come in lower case, and without the prefix that the root has. */
  protected abstract enter(name: string, source: string, depth: number): void;
  protected abstract leave(name: string, depth: number): void;
  abstract text(text: string): void;

  open(name: string, kind: number, source: string): void {
    const { path } = this;
    if (this.prefix === undefined) {
      this.prefix = name.slice(0, name.indexOf(":") + 1);
      if (!this.roots.split(" ").includes(this.local(name))) throw this.refusal(`it starts with ${quote(`<${name}>`)}`);
    }
    if (path.length === MAX_DEPTH) {
      if (name === path[MAX_DEPTH - 1] && !(kind & VOID)) this.unrecorded++;
      return;
    }
    this.enter(this.local(name), source, path.push(name) - 1);
    if (kind & VOID) this.close(name);
  }

  /** Also closes what was left open inside, as the `<br>` of a careless feed is. */
  close(name: string): void {
    const { path } = this;
    const depth = path.lastIndexOf(name);
    if (depth === MAX_DEPTH - 1 && this.unrecorded) return void this.unrecorded--;
    if (depth < 0) return;
    this.unrecorded = 0;
    while (path.length > depth && !this.done) this.leave(this.local(path.pop() ?? ""), path.length);
    if (depth === 0) this.done = true;
  }

  end(): void {
    if (this.prefix === undefined) throw this.refusal("it has no XML element");
  }

  private local(name: string): string {
    return this.prefix && name.startsWith(this.prefix) ? name.slice(this.prefix.length) : name;
  }

  private refusal(why: string): Failure {
    const hint = 'Read it with mode "markdown" or "raw" to see what it is.';
    return new Failure("ExtractionFailed", `The document is not ${this.what}: ${why}.`, hint);
  }
}

const MAX_DEPTH = 16;
