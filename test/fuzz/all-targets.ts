import { NODE_TARGETS } from "./node-targets";
import { PORTABLE_TARGETS } from "./targets";
import { TLS_TARGETS } from "./tls-targets";

export const TARGETS = { ...PORTABLE_TARGETS, ...NODE_TARGETS, ...TLS_TARGETS };
