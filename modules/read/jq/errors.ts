import { Failure } from "../../base/failure";

/**
 * The words for each `JqError` of core/jq/jq-errors.h, in its order. `$name` is the builtin that was running, and `$types`
 * are those of its one or two subjects. `$text` is the first subject as quoted text or as JSON, and `$words` the same
 * without quotes; `$type` is its type. `$text2` and `$type2` are of the second.
 */
export const ERRORS = Object.freeze({
  RAISED: "it raised the error $text",
  DOES_NOT_APPLY: "$name does not apply to $types",
  CANNOT_ITERATE: ".[] does not apply to $type",
  CANNOT_ORDER: "ordering does not apply to $type",
  HAS_NO_KEYS: "keys does not apply to $type",
  BAD_LIMIT: "limit does not apply to $type",
  NOT_JSON: "fromjson got no JSON in $text",

  TOO_MUCH_WORK: "it takes too many steps",
  TOO_MUCH_HELD: "it would have to keep more than $words bytes in memory",
  // Each of the rest is followed by "is not supported".
  BODY_TOO_LONG: "a body of more than 1 GB",
  ANSWER_TOO_DEEP: "an answer of more than 24 levels of nesting",
  VALUE_TOO_DEEP: "a value of more than 64 levels",
  TEXT_TOO_DEEP: "JSON text so deep",
  NUMBER_TOO_LONG: "a number of more than 256 characters",
  HAS_NO_PATH: "the path of a value that was worked out, bound or collected",
});

const JQ_LACKS = "input, inputs, env, label, ?//, modules, streaming functions and local time";

export const JQ_DESCRIPTION = `A jq filter, without ${JQ_LACKS}. Several outputs come as an array.`;

export function invalidFilter(why: string): Failure {
  return new Failure("InvalidInput", `"jq" ${why}.`, `This is jq 1.8 without ${JQ_LACKS}.`);
}
