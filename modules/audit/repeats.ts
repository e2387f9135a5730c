// A model in a loop should push out neither the history nor the flash's life, so what it repeats is only counted.
import type { LoggedEntry } from "./line";

export type Entry = Omit<LoggedEntry, "serial">;

/** One call can leave several entries: its redirects, and a download's attempts. */
const MAX_KINDS = 6;

interface Kind {
  /** The first that has not been stored, with the bytes of all. */
  entry: Entry;
  count: number;
  /** An entry of this kind is in the log already. */
  isLogged: boolean;
}

/** A failure, or a redirect, which may be on the way to one. */
function mayRepeat({ code, status = 0 }: Entry): boolean {
  return !!code || (status >= 300 && status < 400);
}

function isAlike(a: Entry, b: Entry): boolean {
  if (a.caller !== b.caller || a.tool !== b.tool || a.code !== b.code) return false;
  if (a.decision !== b.decision || a.status !== b.status) return false;
  // Nothing was sent, so the target does not matter.
  if (a.code === "RateLimited" && a.decision === "refused" && !a.status) return true;
  return a.host === b.host && a.path === b.path && a.port === b.port && a.method === b.method;
}

/** Passes entries on to `log`, and folds those that are alike within a stretch of failures into one with a `count`. */
export class Repeats {
  private readonly kinds: Kind[] = [];

  constructor(private readonly log: (entry: Entry) => void) {}

  /** True if the entry only repeats one that is in the log. */
  add(entry: Entry): boolean {
    const { kinds } = this;
    const kind = kinds.find((it) => isAlike(it.entry, entry));
    if (kind) {
      if (kind.count++) kind.entry.bytes += entry.bytes;
      else kind.entry = entry;
      return kind.isLogged;
    }
    if (!mayRepeat(entry) || kinds.length === MAX_KINDS) {
      this.flush();
      kinds.length = 0;
    }
    if (mayRepeat(entry)) kinds.push({ entry, count: 1, isLogged: false });
    else this.log(entry);
    return false;
  }

  /** Passes on what has been counted. The stretch goes on. */
  flush(): void {
    for (const kind of this.kinds) {
      const { entry, count } = kind;
      if (count) this.log(count > 1 ? { ...entry, count } : entry);
      kind.count = 0;
      kind.isLogged = true;
    }
  }
}
