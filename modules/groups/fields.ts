import { deepFreeze } from "../base/freeze";
import type { Schema } from "../call/schema";
import { METHODS } from "../net/http/request";

export const MAX_FILE_BYTES = 2147483647;

/** The inputs that every HTTP tool reads the same way. */
export const HTTP_FIELDS = deepFreeze({
  url: { type: "string", description: "Full http or https URL.", as: "trimmed" },
  method: { type: "string", enum: METHODS, default: "GET", code: "InvalidMethod" },
  headers: {
    type: "object",
    additionalProperties: { type: "string" },
    description: "Header name to value.",
    as: "pairs",
  },
  body: { type: "string", description: "Text or JSON to send.", as: "bytes" },
  timeout_ms: { type: "integer", minimum: 1, maximum: 120000, default: 15000 },
  max_body_bytes: { type: "integer", minimum: 1, maximum: 65535, default: 16384 },
  offset: { type: "integer", minimum: 0, maximum: MAX_FILE_BYTES, description: "Bytes of body to skip; GET only." },
} satisfies Record<string, Schema>);
