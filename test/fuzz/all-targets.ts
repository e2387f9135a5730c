import { NODE_TARGETS } from "./node-targets";
import { PORTABLE_TARGETS } from "./targets";

export const TARGETS = { ...PORTABLE_TARGETS, ...NODE_TARGETS };
