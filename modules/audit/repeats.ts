// Neither a model in a loop nor an app that polls should push out the history or wear out the flash, so repeats are only counted.
import { isAlike } from "../call/audit";
import type { LoggedEntry } from "./line";

export type Entry = Omit<LoggedEntry, "serial">;

/** One call can leave several entries, for its redirects and a download's attempts, and the app has its own requests. */
const MAX_KINDS = 8;

interface Kind {
  /** The first that has not been stored, with the bytes of all. */
  entry: Entry;
  count: number;
  /** An entry of this kind is in the log already. */
  isLogged: boolean;
}

/** Anything of the app's; and of the model's, a failure, or a redirect, which may be on the way to one. */
function mayRepeat({ caller, code, status = 0 }: Entry): boolean {
  return caller === "app" || !!code || (status >= 300 && status < 400);
}

/** Passes entries on to `log`. Those that are alike, with no success of the model's between them, become one with a `count`. */
export class Repeats {
  private kinds: Kind[] = [];

  constructor(private readonly log: (entry: Entry) => void) {}

  /** True if the entry only repeats one that is in the log. */
  add(entry: Entry): boolean {
    if (!mayRepeat(entry)) {
      this.flush();
      this.kinds = [];
      this.log(entry);
      return false;
    }
    const kind = this.kinds.find((it) => it.entry.caller === entry.caller && isAlike(it.entry, entry));
    if (kind) {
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
