import { native } from "../../base/core/native";
import type { StepFunction } from "../../base/core/stage";
import type { Need } from "../../base/stage";
import type { TextOutput } from "../reading";
import type { Workspace } from "../store/workspace";
import { JsonStage, NOT_JSON } from "./json-stage";

const start = native<(block: Uint8Array) => number>("core_jqOutlineStart");
const step = native<StepFunction>("core_jqOutlineStep");

export const OUTLINE_BYTES = 6360;

/** Writes a document's shape, a line for each jq path: `.days[].high: number 21.5`, `.days: array of 7`. */
export class OutlineReader extends JsonStage {
  constructor(
    space: Workspace,
    private readonly output: Pick<TextOutput, "writeBytes">,
  ) {
    super(space.take(OUTLINE_BYTES), step);
    start(this.block);
  }

  protected override serve(status: number): Need | undefined {
    if (status === NOT_JSON) throw this.notJson();
    return this.output.writeBytes(this.given()) ? undefined : "done";
  }
}
