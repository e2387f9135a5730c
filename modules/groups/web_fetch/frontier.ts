import { encodeUtf8 } from "../../base/text/utf8";
import { ABSENT, TextList } from "../../read/store/text-list";
import type { Workspace } from "../../read/store/workspace";

/** It keeps spares, for pages that a second robots.txt forbids or that a redirect has reached. */
const MAX_FOUND = 100;
const MAX_FOUND_BYTES = 6144;
const MAX_TARGET_CHARS = 512;
/** The rest is for the pages that redirects lead to. */
export const FRONTIER_BYTES = MAX_FOUND_BYTES + 2048;

const WAITING = 0;
const VISITED = 1;

/** The paths and queries that a crawl has found, in order, and which of them it has asked for. */
export class Frontier {
  /** A link has been passed over for want of room. */
  hasLostLinks = false;
  private readonly targets: TextList;
  private found = 0;

  constructor(space: Workspace) {
    this.targets = new TextList(space.take(FRONTIER_BYTES));
  }

  /** `isAllowed` is asked only about a target that is new and has room. */
  add(target: string, isAllowed: (target: string) => boolean): void {
    const { targets } = this;
    if (this.found === MAX_FOUND || target.length > Math.min(MAX_TARGET_CHARS, MAX_FOUND_BYTES - targets.end)) {
      this.hasLostLinks = true;
    } else if (!targets.has(target) && isAllowed(target) && targets.add(target, WAITING)) this.found++;
  }

  /** The next target, which then counts as visited. */
  next(): string | undefined {
    const { targets } = this;
    for (let at = 0; at < targets.end; at = targets.after(at)) {
      if (targets.tagAt(at) === VISITED) continue;
      targets.retag(at, VISITED);
      return targets.textAt(at);
    }
    return undefined;
  }

  /** Returns false if it had been visited before. */
  visit(target: string): boolean {
    const { targets } = this;
    const bytes = encodeUtf8(target.slice(0, MAX_TARGET_CHARS + 1));
    const at = targets.find(bytes);
    const isNew = at === ABSENT || targets.tagAt(at) === WAITING;
    if (at === ABSENT) targets.addBytes(bytes, VISITED);
    else targets.retag(at, VISITED);
    return isNew;
  }
}
