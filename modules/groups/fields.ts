import { deepFreeze } from "../base/freeze";
import type { Schema } from "../call/schema";
import { METHODS } from "../net/http/request";

export const MAX_FILE_BYTES = 2147483647;

/** A size that a file may have. */
export const FILE_BYTES = deepFreeze({
  type: "integer",
  minimum: 1,
  maximum: MAX_FILE_BYTES,
  unstated: ["maximum"],
} as const);
/** Where a page starts. Each tool's description says where to get it. */
export const OFFSET = deepFreeze({ ...FILE_BYTES, minimum: 0, unstated: ["minimum", "maximum"] } as const);

/** The inputs that every HTTP tool reads the same way. */
export const HTTP_FIELDS = deepFreeze({
  url: { type: "string", description: "Full http or https URL.", as: "trimmed" },
  method: { type: "string", enum: METHODS, default: "GET", code: "InvalidMethod" },
  headers: {
    type: "object",
    additionalProperties: { type: "string" },
    as: "pairs",
  },
  body: { type: "string", description: "Text or JSON to send.", as: "bytes" },
  timeout_ms: { type: "integer", minimum: 1, maximum: 120000, default: 15000 },
  max_body_bytes: { type: "integer", minimum: 1, maximum: 65535, default: 16384 },
  offset: { ...OFFSET, description: "Bytes of body to skip; GET only." },
} satisfies Record<string, Schema>);
