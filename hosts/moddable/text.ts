/** `modules/` expects these two globals; in the SDK they are modules. */
import TextDecoder from "text/decoder";
import TextEncoder from "text/encoder";

const globals = globalThis as { TextDecoder?: unknown; TextEncoder?: unknown };
globals.TextDecoder ??= TextDecoder;
globals.TextEncoder ??= TextEncoder;
