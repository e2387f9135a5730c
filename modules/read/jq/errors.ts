import { Failure } from "../../base/failure";

/** An error that jq raises too, and that `try` catches. The words are ours. */
export class FilterError {
  constructor(readonly reason: string) {}
}

/** What a filter's own `error` raises: a reference into its heap. */
export class RaisedValue {
  constructor(readonly value: number) {}
}

export function filterFailed(reason: string, hint = 'Mode "outline" shows the shape of the document.'): Failure {
  return new Failure("ExtractionFailed", `The jq filter failed: ${reason}.`, hint);
}

/** For what jq would answer and we cannot. No `try` catches it, or the answer would differ from jq's. */
export function unsupported(what: string): Failure {
  return filterFailed(`${what} is not supported`, "Write the filter another way.");
}

export function tooMuchHeld(bytes: number): Failure {
  return filterFailed(
    `it would have to keep more than ${bytes} bytes in memory`,
    "Ask for less. Begin with the path to a list, and select and pick fields before you sort or collect: " +
      ".items | map(select(.n > 9) | {id, n}) | sort_by(.n) | .[:5]",
  );
}

const JQ_LACKS = "input, inputs, env, label, ?//, modules, streaming functions and local time";

export const JQ_DESCRIPTION = `A jq filter, without ${JQ_LACKS}. Several outputs come as an array.`;

export function invalidFilter(why: string): Failure {
  return new Failure("InvalidInput", `"jq" ${why}.`, `This is jq 1.8 without ${JQ_LACKS}.`);
}
