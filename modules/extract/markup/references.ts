import { attribute } from "./attributes";

/** Makes an absolute http(s) URL against the page's URL, or against `base`; undefined when it cannot. */
export type Resolve = (reference: string, base?: string) => string | undefined;

/** Resolves a page's references, minding its `<base>`. */
export class References {
  private baseReference: string | undefined;
  private base: string | undefined;

  constructor(private readonly resolve: Resolve) {}

  /** Takes the source of a `<base>` tag. Only the first counts. */
  rebase(source: string): void {
    this.baseReference ??= attribute(source, "href")?.trim();
  }

  /** Undefined too for a reference to a place on the same page. */
  absolute(reference: string | undefined): string | undefined {
    reference = reference?.trim();
    if (!reference || reference[0] === "#") return undefined;
    // The parser would say the same of these, but by throwing, which is slow.
    if (reference.startsWith("javascript:") || reference.startsWith("mailto:")) return undefined;
    if (this.baseReference) {
      this.base = this.resolve(this.baseReference);
      this.baseReference = "";
    }
    return this.resolve(reference, this.base);
  }

  /** Where an image comes from. Pages that load images late keep a placeholder in `src`. */
  static ofImage(source: string): string | undefined {
    const reference = attribute(source, "data-src") || attribute(source, "src");
    return reference?.startsWith("data:") ? undefined : reference;
  }
}
