import { attribute } from "./attributes";

/** Makes an absolute http(s) URL against the page's URL, or against `base`; undefined when it cannot. */
export type Resolve = (reference: string, base?: string) => string | undefined;

/** Resolves a page's references, minding its `<base>`. */
export class References {
  private base: string | undefined;

  constructor(private readonly resolve: Resolve) {}

  /** Takes the source of a `<base>` tag. Only the first counts. */
  rebase(source: string): void {
    const reference = this.base === undefined && attribute(source, "href");
    if (reference) this.base = this.resolve(reference.trim());
  }

  /** Undefined too for a reference to a place on the same page. */
  absolute(reference: string | undefined): string | undefined {
    reference = reference?.trim();
    return reference && reference[0] !== "#" ? this.resolve(reference, this.base) : undefined;
  }

  /** Where an image comes from. Pages that load images late keep a placeholder in `src`. */
  static ofImage(source: string): string | undefined {
    const reference = attribute(source, "data-src") || attribute(source, "src");
    return reference?.startsWith("data:") ? undefined : reference;
  }
}
