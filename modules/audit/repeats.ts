// A model in a loop should push out neither the history nor the flash's life, so what it repeats is only counted.
import type { LoggedEntry } from "./line";

export type Entry = Omit<LoggedEntry, "serial">;

/** One call can leave several entries: its redirects, and a download's attempts. */
const MAX_KINDS = 6;
/** An agent asks its model between one try and the next. So many of the app's requests may be a part of the loop. */
const MAX_REQUESTS_BETWEEN = 8;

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
  private kinds: Kind[] = [];
  /** How many more of the app's successes are folded too, since the model has repeated a failure. */
  private between = 0;

  constructor(private readonly log: (entry: Entry) => void) {}

  /** True if the entry only repeats one that is in the log. */
  add(entry: Entry): boolean {
    const isApp = entry.caller === "app";
    if (!mayRepeat(entry) && !(isApp && this.between-- > 0)) {
      this.flush();
      // Only a success of the model's own ends its stretch of failures.
      this.kinds = this.kinds.filter((it) => isApp && it.entry.caller !== "app");
      this.between = 0;
      this.log(entry);
      return false;
    }
    const kind = this.kinds.find((it) => isAlike(it.entry, entry));
    if (kind) {
      if (!isApp) this.between = MAX_REQUESTS_BETWEEN;
      if (kind.count++) kind.entry.bytes += entry.bytes;
      else kind.entry = entry;
      return kind.isLogged;
    }
    if (this.kinds.length === MAX_KINDS) {
      this.flush();
      this.kinds = [];
    }
    this.kinds.push({ entry, count: 1, isLogged: false });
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
