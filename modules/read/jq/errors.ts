import { Failure, quote } from "../../base/failure";

/**
 * The words for each `JqError` of core/jq/jq-errors.h, in its order. `$name` is the builtin that was running, and `$types`
 * are those of its one or two subjects. `$text` is the first subject as quoted text or as JSON, and `$words` the same
 * without quotes; `$type` is its type. `$text2` and `$type2` are of the second, and `$size` is the heap's.
 */
export const ERRORS = Object.freeze({
  RAISED: "it raised the error $text",
  DOES_NOT_APPLY: "$name does not apply to $types",
  CANNOT_ITERATE: ".[] does not apply to $type",
  CANNOT_ORDER: "ordering does not apply to $type",
  HAS_NO_KEYS: "keys does not apply to $type",
  BAD_LIMIT: "limit does not apply to $type",
  NOT_JSON: "fromjson got no JSON in $text",
  IN_LIBRARY: "$words",
  CANNOT_ADD: "+ does not apply to $types",
  CANNOT_NEGATE: "- does not apply to $type",
  DIVIDES_BY_ZERO: "it divides by zero",
  BAD_RANGE: "range does not apply to $type",
  BAD_KEY: "the key of an object cannot be $type",
  BAD_ENTRY: "an entry cannot be $type",
  WRONG_NAME: "the key $text2 does not apply to $type",
  WRONG_INDEX: "the index $text2 does not apply to $type",
  CANNOT_SLICE: "a slice does not apply to $type",
  CANNOT_INDEX: "indexing by $type2 does not apply to $type",
  CANNOT_ASSIGN: "an assignment does not apply to $type",
  SETS_BEFORE_START: "it sets an element before the start of an array",
  SETS_SLICE_BADLY: "a slice can be set to an array only",
  BAD_DELETION: "delpaths does not apply to $type",
  CANNOT_TRIM: "trim does not apply to $type",
  IMPLODES_NAN: "implode does not apply to NaN",
  NO_NUMBER: "$text is no number",
  NO_BOOLEAN: "$text is no boolean",
  BAD_ITEM: "$name of a list's items does not apply to $type",
  NOT_PERCENT_ENCODED: "$text is not percent-encoded UTF-8",
  NOT_BASE64: '@base64d met a character that is no base64; gsub("\\\\s"; "") drops line ends',
  BASE64_CUT_SHORT: "@base64d got base64 that is cut short",
  DATE_DOES_NOT_FIT: "the date $text does not fit the format $text2",
  CANNOT_MATCH: "a regular expression does not apply to $type",
  BAD_FLAG: "$text is no flag of a regular expression",
  BAD_REPLACEMENT: "a replacement does not apply to $type",

  TOO_MUCH_WORK: "it takes too many steps",
  TOO_MUCH_HELD: "it would have to keep more than $size bytes in memory",
  // Each of the rest is followed by "is not supported".
  BODY_TOO_LONG: "a body of more than 1 GB",
  ANSWER_TOO_DEEP: "an answer of more than 24 levels of nesting",
  VALUE_TOO_DEEP: "a value of more than 64 levels",
  TEXT_TOO_DEEP: "JSON text so deep",
  NUMBER_TOO_LONG: "a number of more than 256 characters",
  HAS_NO_PATH: "the path of a value that was worked out, bound or collected",
  EXPONENT_TOO_LARGE: "a number with so large an exponent",
  NUMBER_WORD: "the number $text",
  REMAINDER_TOO_LARGE: "% of so large a number",
  CANNOT_REVERSE: "reverse of $type",
  DELETES_BY_WRONG_KEY: "deleting from $type by $type2",
  DELETES_INSIDE_SLICE: "deleting inside a slice",
  DECODES_TO_BYTES: "decoding to bytes that are no text",
  DATE_OUT_OF_RANGE: "a date outside the years 1000 to 9999 (are these milliseconds?)",
  TOO_FEW_DATE_PARTS: "$name of fewer than six numbers",
  DOUBTFUL_DATE: "$name of such a date",
  DATE_TOO_LONG: "a date or format of over 120 bytes",
  UNKNOWN_DIRECTIVE: "%$words in a date's format",
  UNREADABLE_DIRECTIVE: "%$words for this date",
  INCOMPLETE_DATE: "a date with text after it, or without year, month and day",
  NO_SUCH_DAY: "a day that the calendar lacks",
  UNSUPPORTED_FLAG: "the flag $words of a regular expression",
  UNKNOWN_PATTERN: "the regular expression $text, near byte $text2,",
  UNKNOWN_CHARACTER: "judging the character $words in a regular expression",
  EMPTY_MATCH: "an empty match in text that is not ASCII",
  SEVERAL_REPLACEMENTS: "a replacement with other than one output",
});

const WORDS: readonly string[] = Object.freeze(Object.values(ERRORS));
const TOO_MUCH_WORK = WORDS.indexOf(ERRORS.TOO_MUCH_WORK);
export const TOO_MUCH_HELD = WORDS.indexOf(ERRORS.TOO_MUCH_HELD);

const ASK_FOR_LESS =
  "Ask for less. Begin with the path to a list, and select and pick fields before you sort or collect: " +
  ".items | map(select(.n > 9) | {id, n}) | sort_by(.n) | .[:5]";

export type Subject = Readonly<Record<"text" | "words" | "type", string>>;

/** With `isTextWanted`, the filter caught the error and would read its words, which are not jq's. */
export function failureFor(
  error: number,
  name: string,
  subjects: Subject[],
  size: number,
  isTextWanted: boolean,
): Failure {
  const [first, second] = subjects;
  const types = second.type ? `${first.type} and ${second.type}` : first.type;
  const parts: Record<string, unknown> = { ...first, text2: second.text, type2: second.type, types, name, size };
  let reason = WORDS[error].replace(/\$\w+/g, (part) => `${parts[part.slice(1)]}`);
  let hint = 'Mode "outline" shows the shape of the document.';
  if (error === TOO_MUCH_WORK) hint = "Use a simpler filter or regular expression.";
  else if (error === TOO_MUCH_HELD) hint = ASK_FOR_LESS;
  else if (error > TOO_MUCH_HELD || isTextWanted) {
    reason = `${isTextWanted ? `catching the text of ${quote(reason)}` : reason} is not supported`;
    hint = "Write the filter another way.";
  }
  return new Failure("ExtractionFailed", `The jq filter failed: ${reason}.`, hint);
}

const JQ_LACKS = "input, inputs, env, label, ?//, modules, streaming functions and local time";

export const JQ_DESCRIPTION = `A jq filter, without ${JQ_LACKS}. Several outputs come as an array. CSV is an array of objects of strings.`;

export function invalidFilter(why: string): Failure {
  return new Failure("InvalidInput", `"jq" ${why}.`, `This is jq 1.8 without ${JQ_LACKS}.`);
}

export function filterTooLarge(): Failure {
  return invalidFilter("is too large for this device");
}
