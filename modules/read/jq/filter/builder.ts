import { FALSE, findBuiltin, type Heap, NONE, NULL, type Ref, small, STRING, TRUE } from "../heap";
import { firstStage, laterStages, Node } from "./nodes";

/** Makes nodes. It works out what is constant, and puts each fold right before the list that it reads. */
export class Builder {
  readonly identity: Ref;
  readonly empty: Ref;

  constructor(readonly heap: Heap) {
    this.identity = this.node(Node.IDENTITY, Node.IS_SIMPLE);
    this.empty = this.node(Node.EMPTY, Node.MAY_GIVE_NONE);
  }

  /** How the number of outputs of a node can differ from one. */
  unevenness(node: Ref): number {
    return this.heap.words[node + Node.TRAITS] & Node.UNEVEN;
  }

  /** The value of a literal. */
  constantOf(node: Ref): Ref {
    return this.heap.tagOf(node) === Node.LITERAL ? this.heap.words[node + Node.CONSTANT] : NONE;
  }

  literal(value: Ref): Ref {
    return this.node(Node.LITERAL, Node.IS_SIMPLE, value);
  }

  variable(id: Ref): Ref {
    return this.node(Node.VARIABLE, Node.IS_SIMPLE, id);
  }

  emit(): Ref {
    return this.node(Node.EMIT, Node.MAY_GIVE_NONE);
  }

  iterate(yields: Ref, isOptional = false): Ref {
    return this.node(Node.ITERATE, Node.UNEVEN, yields, isOptional ? TRUE : FALSE);
  }

  child(key: Ref, isOptional = false): Ref {
    return this.node(Node.CHILD, isOptional ? Node.MAY_GIVE_NONE : Node.IS_SIMPLE, key, isOptional ? TRUE : FALSE);
  }

  /** `target[key]` */
  index(target: Ref, key: Ref, isOptional: boolean): Ref {
    const constant = this.constantOf(key);
    if (constant < 0 || this.heap.tagOf(constant) === STRING)
      return this.pipe(target, this.child(constant, isOptional));
    return this.apply(isOptional ? "_index?" : "_index", [key, target]);
  }

  /** `target[from:to]` */
  slice(target: Ref, from: Ref, to: Ref, isOptional: boolean): Ref {
    const start = this.constantOf(from);
    const end = this.constantOf(to);
    if ((start >= 0 && start !== NULL) || (end >= 0 && end !== NULL)) {
      return this.apply(isOptional ? "_slice?" : "_slice", [from, to, target]);
    }
    return this.pipe(
      target,
      this.node(Node.SLICE, isOptional ? Node.MAY_GIVE_NONE : 0, start, isOptional ? TRUE : FALSE, end),
    );
  }

  pipe(left: Ref, right: Ref): Ref {
    const mark = this.heap.stack;
    this.pushStages(left);
    return this.popPipe(mark, right);
  }

  pushStages(node: Ref): void {
    const { heap } = this;
    for (; node; node = laterStages(heap, node)) heap.push(firstStage(heap, node));
  }

  /** Pipes the stages that were pushed since `mark` into `last`. */
  popPipe(mark: number, last: Ref = this.identity): Ref {
    const { heap } = this;
    while (heap.stack < mark) {
      const stage = heap.pop();
      if (heap.tagOf(stage) === Node.IDENTITY) continue;
      const simplicity = heap.words[stage + Node.TRAITS] & heap.words[last + Node.TRAITS] & Node.IS_SIMPLE;
      const traits = this.unevenness(stage) | this.unevenness(last) | simplicity;
      last = heap.tagOf(last) === Node.IDENTITY ? stage : this.node(Node.PIPE, traits, stage, last);
    }
    return last;
  }

  comma(left: Ref, right: Ref): Ref {
    return this.node(Node.COMMA, Node.UNEVEN, left, right);
  }

  /** `..`, as a function of this id that calls itself. */
  descent(id: Ref): Ref {
    const again = this.call(id, Node.UNEVEN, []);
    return this.define(id, 0, this.comma(this.identity, this.pipe(this.iterate(Node.VALUES, true), again)), again);
  }

  /** Puts commas between the nodes that were pushed since `mark`. */
  popCommas(mark: number): Ref {
    let all = this.heap.pop();
    while (this.heap.stack < mark) all = this.comma(this.heap.pop(), all);
    return all;
  }

  alternative(left: Ref, right: Ref): Ref {
    return this.node(
      Node.ALTERNATIVE,
      (this.unevenness(left) & Node.MAY_GIVE_MANY) | this.unevenness(right),
      left,
      right,
    );
  }

  attempt(body: Ref, handler: Ref = this.empty): Ref {
    return this.node(Node.TRY, this.unevenness(body) | this.unevenness(handler), body, handler);
  }

  choose(condition: Ref, then: Ref, otherwise: Ref): Ref {
    const constant = this.constantOf(condition);
    if (constant) return constant === NULL || constant === FALSE ? otherwise : then;
    const traits = this.unevenness(condition) | this.unevenness(then) | this.unevenness(otherwise);
    return this.node(Node.IF, traits, condition, then, otherwise);
  }

  bind(id: Ref, source: Ref, body: Ref): Ref {
    return this.node(Node.BIND, this.unevenness(source) | this.unevenness(body), id, source, body);
  }

  define(id: Ref, parameters: number, definition: Ref, body: Ref): Ref {
    return this.node(Node.DEFINE, this.unevenness(body), id, definition, body, small(parameters));
  }

  call(id: Ref, unevenness: number, args: readonly Ref[]): Ref {
    return this.withArguments(Node.CALL, unevenness, id, args);
  }

  /** `args` are in the order of evaluation, where the first varies slowest. For a function, that is from the right. */
  apply(name: string, args: readonly Ref[]): Ref {
    const index = findBuiltin(name);
    const constants = args.map((arg) => this.constantOf(arg));
    const constant = !constants.includes(NONE) && this.heap.apply(index, constants);
    if (constant) return this.literal(constant);
    return this.withArguments(Node.APPLY, name.endsWith("?") ? Node.MAY_GIVE_NONE : 0, small(index), args);
  }

  path(source: Ref): Ref {
    return this.node(Node.PATH, this.unevenness(source), NONE, source);
  }

  collect(source: Ref): Ref {
    const constants = this.constantsOf(source);
    return constants ? this.literal(constants) : this.fold(Node.COLLECT, source);
  }

  /** `by` gives each output's key. */
  fold(kind: Ref, source: Ref, by: Ref = this.identity): Ref {
    if (this.unevenness(by)) by = this.node(Node.FOLD, 0, Node.COLLECT, by, this.identity);
    const mark = this.heap.stack;
    const traits = kind === Node.LAST ? Node.MAY_GIVE_NONE : 0;
    return this.popPipe(mark, this.node(Node.FOLD, traits, kind, this.pushPathToList(source), by));
  }

  /** `count` is a literal or a variable. A count that is not above zero is for the caller to deal with. */
  limit(count: Ref, source: Ref, traits = this.unevenness(source)): Ref {
    const mark = this.heap.stack;
    const list = this.constantOf(count) ? this.pushPathToList(source) : source;
    return this.popPipe(mark, this.node(Node.LIMIT, traits, count, list));
  }

  reduce(id: Ref, source: Ref, start: Ref, update: Ref, extract: Ref): Ref {
    const mark = this.heap.stack;
    const list = this.constantOf(start) ? this.pushPathToList(source) : source;
    const traits = extract ? Node.UNEVEN : this.unevenness(start);
    return this.popPipe(mark, this.node(Node.REDUCE, traits, id, list, update, start, extract));
  }

  /** Of `.a.b[] | f`, pushes `.a` and `.b`, and returns `.[] | f`. Any other source is returned whole. */
  private pushPathToList(source: Ref): Ref {
    const { heap } = this;
    const mark = heap.stack;
    for (let rest = source; rest; rest = laterStages(heap, rest)) {
      const stage = firstStage(heap, rest);
      if (heap.tagOf(stage) === Node.ITERATE) return rest;
      if (heap.tagOf(stage) !== Node.CHILD || heap.words[stage + Node.IS_OPTIONAL] === TRUE) break;
      heap.push(stage);
    }
    heap.stack = mark;
    return source;
  }

  /** The array of a list of literals. */
  private constantsOf(list: Ref): Ref {
    const { heap } = this;
    const mark = heap.stack;
    for (; heap.tagOf(list) === Node.COMMA; list = heap.words[list + Node.RIGHT]) {
      heap.push(this.constantOf(heap.words[list + Node.LEFT]));
    }
    if (list !== this.empty) heap.push(this.constantOf(list));
    if (!heap.words.subarray(heap.stack, mark).includes(NONE)) return heap.popArray(mark);
    heap.stack = mark;
    return NONE;
  }

  private withArguments(tag: number, traits: number, callee: Ref, args: readonly Ref[]): Ref {
    for (const arg of args) traits |= this.unevenness(arg);
    return this.heap.record(tag, [callee].concat(args), small(traits));
  }

  private node(tag: number, traits: number, ...fields: Ref[]): Ref {
    return this.heap.record(tag, fields, small(traits));
  }
}
