// The script's side of core/jq/jq-tokens.h.
import { CoreStage, STEP_CELLS, STEP_OWN } from "../../base/core/stage";
import { Failure } from "../../base/failure";
import { AT, BEFORE, jsonError, MAX_DEPTH } from "../../base/json/reader";

export const GIVES = STEP_OWN;
export const NOT_JSON = STEP_OWN + 1;

/** The members of `JqTokens`. */
const FAULT = STEP_CELLS;
const READER = STEP_CELLS + 1;

/** A stage of the core that reads JSON. */
export class JsonStage extends CoreStage {
  /** For the status NOT_JSON. */
  protected notJson(): Failure {
    const { cells } = this;
    const position = (cells[READER + BEFORE] >>> 0) + cells[READER + AT];
    const { message, isTooDeep } = jsonError(cells[FAULT], this.given()[0], position, MAX_DEPTH);
    const what = isTooDeep
      ? `The JSON is nested more than ${MAX_DEPTH} levels deep.`
      : `The body is not valid JSON: ${message}.`;
    return new Failure("ExtractionFailed", what, 'Use mode "raw" to see what was sent.');
  }
}
