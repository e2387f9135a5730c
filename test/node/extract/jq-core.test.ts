// Holds together the numbers that jq's TypeScript shares with the core, by reading them from the C.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as reader from "../../../modules/base/json/reader";
import { ERRORS } from "../../../modules/read/jq/errors";
import { Node } from "../../../modules/read/jq/filter/nodes";
import * as places from "../../../modules/read/jq/filter/places";
import * as plan from "../../../modules/read/jq/filter/plan";
import * as heap from "../../../modules/read/jq/heap";
import * as jq from "../../../modules/read/jq/jq";
import * as stage from "../../../modules/read/jq/json-stage";
import { OUTLINE_BYTES } from "../../../modules/read/jq/outline";

const FILES = "base/step.h json/json-reader.h jq/jq-heap.h jq/jq-heap.c jq/jq-errors.h jq/jq-program.h jq/jq-tokens.h";
const SOURCE = `${FILES} jq/jq-numbers.h jq/jq-answer.h jq/jq-reader.h jq/jq-outline.h`
  .split(" ")
  .map((name) => readFileSync(join(__dirname, "../../../core", name), "utf8").replace(/\/\/.*/g, ""))
  .join("");

/** Those of every enum and every plain define, in their order. */
function readConstants() {
  const constants = new Map([...SOURCE.matchAll(/#define (\w+) (\d\w*)\n/g)].map(([, name, value]) => [name, +value]));
  for (const [, list] of SOURCE.matchAll(/enum \{(.*?)\}/gs)) {
    let next = 0;
    for (const [, name, value, added = 0] of list.matchAll(/(\w+)(?: = (-?\w+)(?: \+ (\d+))?)?/g)) {
      if (value) next = (constants.get(value) ?? +value) + +added;
      constants.set(name, next++);
    }
  }
  return constants;
}

const CONSTANTS = readConstants();

/** The index of each member of a struct of words, by its name in capitals. */
function membersOf(struct) {
  const body = SOURCE.split(`} ${struct};`)[0].split("typedef struct {").at(-1);
  const members = {};
  let next = 0;
  for (const [, shared, own] of body.matchAll(/union \{\s*\w+ (.*?);\s*\};|\w+ (.*?);/g)) {
    for (const [, name, count = 1] of (shared ?? own).matchAll(/(\w+)(?:\[(\d+)\])?/g)) {
      members[name.replace(/[A-Z]/g, "_$&").toUpperCase()] = next;
      if (own) next += +count;
    }
    if (shared) next++;
  }
  return members;
}

function withPrefix(prefix) {
  const found = [...CONSTANTS].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(found.map(([name, value]) => [name.slice(prefix.length), value]));
}

/** Every number that `script` exports, but for those of its `own`, has to be in `core`. */
function assertShared(script, core, own = []) {
  const numbers = Object.entries(script).filter(([name, value]) => typeof value === "number" && !own.includes(name));
  assert.equal(Object.fromEntries(numbers.map(([name]) => [name, core[name]])), Object.fromEntries(numbers));
}

test("the compiler's nodes, places and plans are laid out as the core reads them", () => {
  const compilersOwn = ["PARAMETERS", "MAY_GIVE_MANY", "MAY_GIVE_NONE", "UNEVEN"];
  assertShared(Node, { ...membersOf("Node"), ...withPrefix("NODE_") }, compilersOwn);
  assertShared(places, { ...membersOf("Place"), ...membersOf("Member"), ...membersOf("Tap"), ...withPrefix("PLACE_") });
  assertShared(plan, { ...withPrefix(""), ...withPrefix("PATH_") });
  assertShared(heap, { ...withPrefix(""), ...withPrefix("JQ_"), ...membersOf("Jq") });
});

test("each of the core's errors has its words", () => {
  assert.equal(Object.keys(ERRORS), Object.keys(withPrefix("JQ_ERROR_")));
  assert.match(ERRORS.ANSWER_TOO_DEEP, ` ${CONSTANTS.get("JQ_MAX_ANSWER_DEPTH")} `);
  assert.match(ERRORS.VALUE_TOO_DEEP, ` ${CONSTANTS.get("JSON_MAX_DEPTH")} `);
  assert.match(ERRORS.NUMBER_TOO_LONG, ` ${CONSTANTS.get("JQ_MAX_NUMBER_CHARS")} `);
});

test("the readers' tokens, statuses, members and sizes are the core's", () => {
  const [kinds, members] = [withPrefix("JSON_"), membersOf("JsonReader")];
  assert.equal(
    reader.TOKENS.map((token) => kinds[token.toUpperCase()]),
    [...reader.TOKENS.keys()],
  );
  // The members from `state` on are bytes, and share a word.
  assertShared(reader, { ...kinds, ...members, READER_CELLS: members.STATE + 1 }, ["WINDOW_BYTES"]);
  const stages = { ...withPrefix("JQ_"), ...withPrefix("JQ_STATUS_"), ...membersOf("JqAnswer") };
  assertShared({ ...jq, ...stage, OUTLINE_BYTES }, stages, ["JQ_BYTES"]);
});

test.run();
