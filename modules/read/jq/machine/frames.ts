// A frame is work that waits. Most wait for a value, and are chained by NEXT to the end of the filter.
// A choice waits on the heap's stack, with one cell of state beside it, until all that came after it is done.
import { LAST_NODE_TAG } from "../filter/nodes";

const FIRST = LAST_NODE_TAG + 1;

export const Frame = Object.freeze({
  // Frames that wait for a value.
  AFTER_STAGE: FIRST,
  AFTER_CONDITION: FIRST + 1,
  AFTER_BOUND_VALUE: FIRST + 2,
  AFTER_ARGUMENT: FIRST + 3,
  AFTER_PREFERRED: FIRST + 4,
  AFTER_TRIED: FIRST + 5,
  AFTER_LOCATED: FIRST + 6,
  AFTER_LIMITED: FIRST + 7,
  AFTER_START: FIRST + 8,
  AFTER_ITEM: FIRST + 9,
  AFTER_KEY: FIRST + 10,
  AFTER_UPDATE: FIRST + 11,
  AFTER_GROUP_GREW: FIRST + 12,
  /** Gets no value: it marks where an error ends a tap, and not the filter. */
  TAP_BOUNDARY: FIRST + 13,
  /** The first step of a run that shows a list one more item. */
  NEW_ITEM: FIRST + 14,
  LATER_TAPS: FIRST + 15,

  // Choices.
  RIGHT_OF_COMMA: FIRST + 16,
  RIGHT_OF_ALTERNATIVE: FIRST + 17,
  NEXT_CHILD: FIRST + 18,
  END_OF_SOURCE: FIRST + 19,
  END_OF_TAP: FIRST + 20,
  LATE_ERROR: FIRST + 21,

  /** The state of a tap that wants no more items: what it had, and the error that ended it, if one did. */
  CLOSED: FIRST + 22,
});

// Where in a frame each field lies.
export const NODE = 1;
export const NEXT = 2;
export const SCOPE = 3;
export const INPUT = 4;
export const EXTRA = 5;
export const FRAME_FIELDS = 5;
