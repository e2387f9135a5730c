// What `test`, `match`, `capture`, `scan`, `split` and `sub` are made of.
import { quote } from "../../../base/failure";
import { FilterError, unsupported } from "../errors";
import { compileRegex } from "../regex/compiler";
import { endOfGroup, MATCH_REGEX, MATCH_SUBJECT, search, startOfGroup } from "../regex/matcher";
import { GROUP_NAMES } from "../regex/program";
import { ARRAY, fromSmall, type Heap, NULL, OBJECT, type Ref, small, STRING } from "../values/heap";
import { appendBytes, appendString, beginString, BYTES_PER_STEP, countChars, excerptOf } from "../values/strings";
import { lengthInChars, substring } from "../values/strings";
import { expectTag, newBoolean, objectOf, pushMember } from "../values/values";
import type { Natives } from "./builtin";

const MATCH_NAMES = Object.freeze(["offset", "length", "string", "captures"]);
const GROUP_MEMBERS = Object.freeze(["offset", "length", "string", "name"]);
/** jq has the members of a group that is empty or absent in another order. */
const EMPTY_GROUP_MEMBERS = Object.freeze(["offset", "string", "length", "name"]);
const MATCHING = "a regular expression";

/** Where there is no argument for the flags, the pattern may be an array of itself and them. */
function flagsIn(heap: Heap, pattern: Ref): Ref {
  return heap.tagOf(pattern) === ARRAY && heap.lengthOf(pattern) > 1 ? heap.field(pattern, 1) : NULL;
}

function compile(heap: Heap, pattern: Ref, flags: Ref): Ref {
  const letters = flags === NULL ? "" : excerptOf(heap, expectTag(heap, MATCHING, flags, STRING));
  for (const letter of letters) {
    if (letter === "l" || letter === "m") throw unsupported(`the flag ${letter} of a regular expression`);
    if (!"gixnsp".includes(letter)) throw new FilterError(`${quote(letter)} is no flag of a regular expression`);
  }
  return compileRegex(heap, expectTag(heap, MATCHING, pattern, STRING), letters);
}

function namesOf(heap: Heap, match: Ref): Ref {
  return heap.field(heap.field(match, MATCH_REGEX), GROUP_NAMES);
}

function textOfGroup(heap: Heap, match: Ref, group: number): Ref {
  const base = heap.startOf(heap.field(match, MATCH_SUBJECT));
  const start = startOfGroup(heap, match, group);
  return start < 0 ? NULL : substring(heap, base + start, base + endOfGroup(heap, match, group));
}

/** `last` is a group's name, or the groups of the whole. */
function describeGroup(heap: Heap, match: Ref, group: number, last: Ref): Ref {
  const base = heap.startOf(heap.field(match, MATCH_SUBJECT));
  const start = startOfGroup(heap, match, group);
  const offset = small(start < 0 ? -1 : countChars(heap.bytes, base, base + start));
  const text = textOfGroup(heap, match, group);
  const length = text === NULL ? 0 : lengthInChars(heap, text);
  heap.meter.spend(1 + start / BYTES_PER_STEP);
  if (group && !length) return objectOf(heap, EMPTY_GROUP_MEMBERS, [offset, text, small(0), last]);
  return objectOf(heap, group ? GROUP_MEMBERS : MATCH_NAMES, [offset, small(length), text, last]);
}

function describe(heap: Heap, match: Ref): Ref {
  const mark = heap.stack;
  const names = namesOf(heap, match);
  for (let at = 0; at < heap.lengthOf(names); at++)
    heap.push(describeGroup(heap, match, at + 1, heap.field(names, at)));
  return describeGroup(heap, match, 0, heap.popRecord(ARRAY, mark));
}

function namedGroups(heap: Heap, match: Ref): Ref {
  const mark = heap.stack;
  const names = namesOf(heap, match);
  for (let at = 0; at < heap.lengthOf(names); at++) {
    if (heap.field(names, at) !== NULL) pushMember(heap, mark, heap.field(names, at), textOfGroup(heap, match, at + 1));
  }
  return heap.popRecord(OBJECT, mark);
}

function scanned(heap: Heap, match: Ref): Ref {
  const mark = heap.stack;
  const groups = heap.lengthOf(namesOf(heap, match));
  for (let group = 1; group <= groups; group++) heap.push(textOfGroup(heap, match, group));
  return groups ? heap.popRecord(ARRAY, mark) : textOfGroup(heap, match, 0);
}

/** After an empty match jq goes on from the next byte, even if that is inside a character. */
function searchOn(heap: Heap, match: Ref): Ref {
  const subject = heap.field(match, MATCH_SUBJECT);
  let offset = endOfGroup(heap, match, 0);
  if (offset === startOfGroup(heap, match, 0)) {
    if (offset === heap.lengthOf(subject)) return NULL;
    if (heap.bytes[heap.startOf(subject) + offset++] >= 0x80)
      throw unsupported("an empty match in text that is not ASCII");
  }
  return search(heap, heap.field(match, MATCH_REGEX), subject, offset) || NULL;
}

/** The text before the span at `index`, or after the last. A span is an array that begins with two offsets. */
function appendGap(heap: Heap, string: Ref, text: Ref, spans: Ref, index: number): Ref {
  const base = heap.startOf(text);
  const start = index ? fromSmall(heap.field(heap.field(spans, index - 1), 1)) : 0;
  const end = index < heap.lengthOf(spans) ? fromSmall(heap.field(heap.field(spans, index), 0)) : heap.lengthOf(text);
  appendBytes(heap, string, heap.bytes, base + start, base + end);
  return string;
}

function pieces(heap: Heap, text: Ref, spans: Ref): Ref {
  const mark = heap.stack;
  for (let at = 0; at <= heap.lengthOf(spans); at++) heap.push(appendGap(heap, beginString(heap), text, spans, at));
  return heap.popRecord(ARRAY, mark);
}

/** Each span has, after its offsets, the outputs of the replacement. */
function spliced(heap: Heap, text: Ref, spans: Ref): Ref {
  const result = beginString(heap);
  for (let at = 0; at < heap.lengthOf(spans); at++) {
    if (heap.lengthOf(heap.field(spans, at)) !== 3) throw unsupported("a replacement with other than one output");
    const replacement = heap.field(heap.field(spans, at), 2);
    appendGap(heap, result, text, spans, at);
    if (replacement !== NULL) appendString(heap, result, expectTag(heap, "a replacement", replacement, STRING));
  }
  return appendGap(heap, result, text, spans, heap.lengthOf(spans));
}

export const MATCH_FUNCTIONS: Natives = Object.freeze({
  "_regex/2": compile,
  "_regex/1"(heap, pattern) {
    const isList = heap.tagOf(pattern) === ARRAY && heap.lengthOf(pattern) > 0;
    return compile(heap, isList ? heap.field(pattern, 0) : pattern, flagsIn(heap, pattern));
  },
  "_isGlobal/2"(heap, pattern, given) {
    const flags = given === NULL ? flagsIn(heap, pattern) : given;
    return newBoolean(heap.tagOf(flags) === STRING && excerptOf(heap, flags).includes("g"));
  },
  "_searchOn/1": searchOn,
  "_describe/1": describe,
  "_named/1": namedGroups,
  "_scanned/1": scanned,
  "_span/1": (heap, match) => heap.pair(ARRAY, small(startOfGroup(heap, match, 0)), small(endOfGroup(heap, match, 0))),
} satisfies Natives);

export const MATCH_METHODS: Natives = Object.freeze({
  "_test/1": (heap, text, regex) => newBoolean(!!search(heap, regex, expectTag(heap, MATCHING, text, STRING), 0)),
  "_search/1": (heap, text, regex) => search(heap, regex, expectTag(heap, MATCHING, text, STRING), 0) || NULL,
  "_pieces/1": pieces,
  "_spliced/1": spliced,
} satisfies Natives);
