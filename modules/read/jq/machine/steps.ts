import { CONTROL_STEPS } from "./control";
import { FOLDING_STEPS } from "./folding";
import type { Step } from "./machine";

/** By the tag of a node or frame. */
export const STEPS: readonly Step[] = Object.freeze(Object.assign([], CONTROL_STEPS, FOLDING_STEPS));
