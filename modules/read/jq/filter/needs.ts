// Works out, before any of the document is read, what a filter needs of it. The filter is followed once with places
// where the values will be. Whatever is used in a way that is not known here is needed whole.
import { filterTooLarge, invalidFilter } from "../errors";
import { firstStage, laterStages, Node } from "./nodes";
import { findBuiltin, fromSmall, type Heap, NONE, NULL, type Ref, small, STRING, TUPLE } from "../heap";
import { addTap, DELETED, EACH, eachOf, EVERY_CHILD, findTap, LENGTH, memberPlace, need, needEnd } from "./places";
import { newPlace, reversedPlace, TAP_RESULT, WHOLE } from "./places";

/** Each node that is open is a closure on the script heap. */
const MAX_OPEN = 40;
/** Where a filter uses a part of itself many times over, following it takes more visits than it has nodes. */
const MAX_VISITS = 20_000;

/** Gets the place of a node's outputs: NONE if they are made by the filter, or needed whole already. */
type Then = (place: Ref) => void;

export class Analysis {
  /** The node to follow next, or NONE when `place` is the result of the last one. */
  private node: Ref = NONE;
  private place: Ref = NONE;
  private readonly waiting: Then[] = [];
  /** The names in scope, newest first, as triples of an id, a place and the rest. Older ones lie lower in the heap. */
  private scope: Ref = NONE;
  /** The oldest of them that has been used since a list's source began. */
  private oldestUsed = Infinity;
  private readonly words: Int32Array;
  private visits = 0;

  /** What `filter` needs is noted in `input`, the place of its input. */
  constructor(
    private readonly heap: Heap,
    filter: Ref,
    input: Ref,
  ) {
    this.words = heap.words;
    this.follow(filter, input, () => {});
  }

  /** False once it is complete. */
  goOn(): boolean {
    const { node, place } = this;
    this.node = NONE;
    if (++this.visits > MAX_VISITS) throw filterTooLarge();
    if (node) this.visit(node, place);
    else (this.waiting.pop() as Then)(place);
    return this.waiting.length > 0;
  }

  /** Without `then`, the node's result is that of the one being visited. NONE is followed as `.` is. */
  private follow(node: Ref, input: Ref, then?: Then): void {
    if (then && this.waiting.push(then) > MAX_OPEN) throw invalidFilter("is nested too deeply");
    this.node = node;
    this.place = input;
  }

  private whole(place: Ref): Ref {
    need(this.heap, place, WHOLE);
    return NONE;
  }

  private either(a: Ref, b: Ref): Ref {
    return a === b || !a || !b ? a || b : this.whole(a) || this.whole(b);
  }

  private visit(node: Ref, input: Ref): void {
    const { words } = this;
    const tag = this.heap.tagOf(node);
    if (tag === Node.PIPE) {
      return this.follow(words[node + Node.LEFT], input, (place) => this.follow(words[node + Node.RIGHT], place));
    }
    if (tag === Node.COMMA || tag === Node.ALTERNATIVE || tag === Node.IF) return this.visitBranches(node, input, NONE);
    if (tag === Node.FOLD || tag === Node.LIMIT || tag === Node.REDUCE) return this.visitList(node, input);
    if (tag === Node.APPLY || tag === Node.CALL) return this.visitCall(node, input);
    if (tag === Node.BIND) return this.visitBind(node, input);
    if (tag === Node.DEFINE) return this.visitDefine(node, input);
    if (tag === Node.TRY) return this.visitTry(node, input);
    if (tag === Node.PATH)
      return this.follow(words[node + Node.SOURCE], this.whole(input), (it) => (this.place = this.whole(it)));
    this.place = tag === Node.VARIABLE ? this.use(words[node + Node.ID]) : input && this.step(node, input);
  }

  /** The place of the outputs of a node that has no parts. */
  private step(node: Ref, input: Ref): Ref {
    const { heap, words } = this;
    switch (heap.tagOf(node)) {
      case Node.IDENTITY:
        return input;
      case Node.CHILD: {
        const key = words[node + Node.KEY];
        if (key > 0) return memberPlace(heap, input, key);
        needEnd(heap, input, fromSmall(key) < 0 ? fromSmall(key) : fromSmall(key) + 1);
        return eachOf(heap, input);
      }
      case Node.SLICE:
        this.needSlice(input, words[node + Node.FROM], words[node + Node.TO]);
        return newPlace(heap, eachOf(heap, input));
      case Node.ITERATE:
        need(heap, input, EVERY_CHILD);
        return this.yielded(node, input);
      default:
        return heap.tagOf(node) === Node.EMIT ? this.whole(input) : NONE;
    }
  }

  private needSlice(place: Ref, start: Ref, end: Ref): void {
    const from = start === NULL ? 0 : fromSmall(start);
    const to = end === NULL ? undefined : fromSmall(end);
    if (from >= 0 && to !== undefined && to >= 0) needEnd(this.heap, place, to);
    else if (from < 0 && (to === undefined || to < 0)) needEnd(this.heap, place, from);
    else need(this.heap, place, EVERY_CHILD);
  }

  private yielded(iterate: Ref, input: Ref): Ref {
    const { heap } = this;
    const yields = this.words[iterate + Node.YIELDS];
    const each = eachOf(heap, input);
    if (yields !== Node.ENTRIES) return yields === Node.KEYS ? NONE : each;
    const entry = newPlace(heap, each);
    memberPlace(heap, entry, heap.string("value"), each);
    return entry;
  }

  /** A run of commas or of `elif` is followed without getting deeper. `earlier` is the place of the branches so far. */
  private visitBranches(node: Ref, input: Ref, earlier: Ref): void {
    const { heap, words } = this;
    const tag = heap.tagOf(node);
    if (tag !== Node.COMMA && tag !== Node.ALTERNATIVE && tag !== Node.IF) {
      return this.follow(node, input, (place) => (this.place = this.either(earlier, place)));
    }
    const rest = words[node + (tag === Node.IF ? Node.OTHERWISE : Node.RIGHT)];
    const then: Then = (place) => this.visitBranches(rest, input, this.either(earlier, place));
    if (tag !== Node.IF) return this.follow(words[node + Node.LEFT], input, then);
    return this.follow(words[node + Node.CONDITION], input, () => this.follow(words[node + Node.THEN], input, then));
  }

  private visitTry(node: Ref, input: Ref): void {
    const { words } = this;
    return this.follow(words[node + Node.LEFT], input, (tried) =>
      this.visitBranches(words[node + Node.RIGHT], NONE, tried),
    );
  }

  private declare(id: Ref, place: Ref): void {
    this.scope = this.heap.record(TUPLE, [id, place, this.scope]);
  }

  private use(id: Ref): Ref {
    const { words } = this;
    let entry = this.scope;
    while (words[entry + 1] !== id) entry = words[entry + 3];
    this.oldestUsed = Math.min(this.oldestUsed, entry);
    return words[entry + 2];
  }

  private visitBind(node: Ref, input: Ref): void {
    const { words, scope } = this;
    return this.follow(words[node + Node.SOURCE], input, (bound) => {
      this.declare(words[node + Node.ID], bound);
      return this.follow(words[node + Node.BODY], input, () => (this.scope = scope));
    });
  }

  /** A function gets its input whole, and gives whole values. */
  private visitDefine(node: Ref, input: Ref): void {
    const { words, scope } = this;
    const id = words[node + Node.ID];
    for (let own = 0; own <= fromSmall(words[node + Node.PARAMETERS]); own++) this.declare(id + own, NONE);
    return this.follow(words[node + Node.DEFINITION], NONE, (result) => {
      this.whole(result);
      return this.follow(words[node + Node.BODY], input, () => (this.scope = scope));
    });
  }

  private visitCall(node: Ref, input: Ref): void {
    const { heap, words } = this;
    const isCall = heap.tagOf(node) === Node.CALL;
    if (isCall) this.use(words[node + Node.ID]);
    if (isCall) input = this.whole(input);
    let at = node + Node.ARGUMENTS;
    const end = node + 1 + heap.lengthOf(node);
    // Of a built-in, the last to be evaluated is the first argument.
    const then: Then = (place) => {
      if (at === end) this.place = isCall || !place ? this.whole(place) : this.applied(node, place);
      else {
        this.whole(place);
        this.follow(words[at++], input, then);
      }
    };
    return then(NONE);
  }

  /** Notes what a built-in needs of its first argument, and gives the place of its result. */
  private applied(node: Ref, place: Ref): Ref {
    const { heap, words } = this;
    const is = (name: string): boolean => words[node + Node.BUILTIN] === small(findBuiltin(name));
    const second = words[node + Node.ARGUMENTS];
    const constant = heap.tagOf(second) === Node.LITERAL ? words[second + Node.CONSTANT] : NONE;
    if (is("reverse/0")) return reversedPlace(heap, place);
    if (is("length/0") || (is("has/1") && constant < 0)) need(heap, place, LENGTH);
    else if (is("has/1") && heap.tagOf(constant) === STRING) memberPlace(heap, place, constant);
    else if (is("_without/1") && !words[place + DELETED] && !words[place + EACH]) words[place + DELETED] = constant;
    else if (!is("type/0")) this.whole(place);
    return NONE;
  }

  /**
   * A node that takes in `.[] | …`, and uses no name from outside itself, is a tap: it can be run on each child as that
   * is read, and the children need not be kept for it.
   */
  private visitList(node: Ref, input: Ref): void {
    const { heap, words, oldestUsed } = this;
    const source = words[node + Node.SOURCE];
    const iterate = firstStage(heap, source);
    if (!input || heap.tagOf(iterate) !== Node.ITERATE || !this.canBeTap(node)) {
      return this.follow(source, input, (item) => this.visitFolding(node, input, item, () => {}));
    }
    const firstOwnName = heap.top;
    const decide = (result: Ref): void => {
      const earlier = findTap(heap, input, node);
      if (this.oldestUsed < firstOwnName) need(heap, input, EVERY_CHILD);
      else if (!earlier) addTap(heap, input, node, result);
      else this.whole(words[earlier + TAP_RESULT]);
      this.oldestUsed = Math.min(oldestUsed, this.oldestUsed);
    };
    this.oldestUsed = Infinity;
    return this.follow(laterStages(heap, source), this.yielded(iterate, input), (item) =>
      this.visitFolding(node, input, item, decide),
    );
  }

  private canBeTap(node: Ref): boolean {
    const { heap, words } = this;
    if (heap.tagOf(node) === Node.LIMIT) return heap.tagOf(words[node + Node.COUNT]) === Node.LITERAL;
    if (heap.tagOf(node) === Node.FOLD) return true;
    return heap.tagOf(words[node + Node.START]) === Node.LITERAL && !words[node + Node.EXTRACT];
  }

  /** Follows what a FOLD, LIMIT or REDUCE does with its items. `then` sees the result's place, and leaves it as it is. */
  private visitFolding(node: Ref, input: Ref, item: Ref, then: Then): void {
    const { heap, words } = this;
    if (heap.tagOf(node) === Node.REDUCE) return this.visitReduce(node, input, item, then);
    if (heap.tagOf(node) === Node.LIMIT)
      return this.follow(words[node + Node.COUNT], NONE, () => then((this.place = item)));
    const kind = words[node + Node.FOLD_KIND];
    return this.follow(words[node + Node.BY], item, (key) => {
      if (kind !== Node.COLLECT && kind !== Node.LAST) this.whole(key);
      if (kind === Node.SUM || kind === Node.LAST || kind === Node.MIN || kind === Node.MAX) this.place = item;
      else this.place = newPlace(heap, kind === Node.GROUP ? newPlace(heap, item) : item);
      return then(this.place);
    });
  }

  private visitReduce(node: Ref, input: Ref, item: Ref, then: Then): void {
    const { words, scope } = this;
    const afterExtract: Then = (result) => {
      this.scope = scope;
      return then(result);
    };
    return this.follow(words[node + Node.START], input, (start) => {
      this.whole(start);
      this.declare(words[node + Node.ID], item);
      return this.follow(words[node + Node.UPDATE], NONE, (state) =>
        this.follow(words[node + Node.EXTRACT], this.whole(state), afterExtract),
      );
    });
  }
}
