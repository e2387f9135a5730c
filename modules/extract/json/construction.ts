import { Held, replay, type Budget, type Outlet } from "./held";
import { childOf, Tee, type Contents, type Key, type Kind, type Scalar, type Visit } from "./visit";

/** An array or object that a filter makes. It begins with its first child, so that until then it keeps nobody waiting. */
export class Construction implements Outlet {
  readonly budget: Budget;
  private contents: Contents | undefined = undefined;
  private count = 0;

  constructor(
    private readonly kind: "array" | "object",
    private readonly visit: Visit,
    private readonly outlet: Outlet,
  ) {
    this.budget = outlet.budget;
  }

  child(key: Key): Visit | undefined {
    if (this.count++ === 0) this.contents = this.visit(this.kind);
    return childOf(this.contents, key);
  }

  take(kind: Kind, value?: Scalar): Contents | undefined {
    return this.child(this.count)?.(kind, value);
  }

  fail(reason: string): void {
    this.outlet.fail(reason);
  }

  close(): void {
    (this.count ? this.contents : this.visit(this.kind))?.end?.(this.count);
  }
}

class Branch implements Outlet {
  readonly budget: Budget;
  held: Held | undefined = undefined;
  isOver = false;

  constructor(
    private readonly branches: Branches,
    private readonly index: number,
  ) {
    this.budget = branches.outlet.budget;
  }

  take(kind: Kind, value?: Scalar): Contents | undefined {
    const { branches, index } = this;
    if (branches.catchUpTo(index)) return branches.visitFor(index)?.(kind, value);
    return (this.held ??= new Held(this.budget)).take(kind, value);
  }

  fail(reason: string): void {
    this.branches.outlet.fail(reason);
  }
}

/**
 * Several filters that read one value at once. Their outputs leave in the filters' order, whatever
 * the document's: a branch streams when all before it are over, and is held until then.
 */
export class Branches {
  private readonly all: Branch[] = [];
  private first = 0;
  private running = 1;

  constructor(
    readonly outlet: Outlet,
    readonly visitFor: (index: number) => Visit | undefined,
    private readonly done: () => void,
  ) {}

  run(count: number, start: (index: number, outlet: Outlet, done: () => void) => Contents | undefined): Contents {
    const contents = [];
    for (let index = 0; index < count; index++) {
      const branch = new Branch(this, index);
      this.all.push(branch);
      this.running++;
      contents.push(
        start(index, branch, () => {
          branch.isOver = true;
          return this.oneOver();
        }),
      );
    }
    this.oneOver();
    return new Tee(contents);
  }

  /** Lets out what is held up to a branch that is between outputs. False if an earlier one is still running. */
  catchUpTo(index: number): boolean {
    for (; this.first < this.all.length; this.first++) {
      const branch = this.all[this.first];
      if (this.first < index && !branch.isOver) return false;
      const record = branch.held?.record;
      branch.held = undefined;
      if (record) replay(record, this.outlet, (kind, value) => this.visitFor(this.first)?.(kind, value));
      if (this.first === index) break;
    }
    return true;
  }

  private oneOver(): void {
    if (--this.running) return;
    this.catchUpTo(this.all.length);
    return this.done();
  }
}
