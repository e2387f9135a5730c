import type { Call, CallContext } from "../../capability/call";
import { Failure } from "../../capability/failure";
import { replaceEach } from "../../text/replace";
import type { Url } from "../../url/url";

export const CODE_EXTENSIONS: readonly string[] = Object.freeze([
  ...[".pkl", ".pickle", ".dill", ".joblib", ".pt", ".pth", ".ckpt"],
  ...[".py", ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".rb", ".pl", ".php", ".js", ".mjs", ".ipynb"],
  ...[".exe", ".dll", ".so", ".dylib", ".wasm", ".jar", ".xsa"],
]);

export interface WebFetchContext extends CallContext {
  /** The app's reason for letting this call fetch code. It lifts that rule and no other. */
  readonly allowCode?: string;
}

const ESCAPE = /%[0-7][\da-f]/i;
/** Servers pass over these at the end of a name. */
const IGNORED_ENDING = /(?<![\0- .])[\0- .]+?$/;

/** Throws `CodeRefused` if the URL's path names code. `extensions` are in lower case, with their dots. */
export function refuseCode(url: Url, extensions: readonly string[], call: Call): void {
  const segment = url.path.slice(url.path.lastIndexOf("/") + 1);
  // With its parameters, as in `run.sh;v=2`, and without.
  for (const written of [segment, segment.split(";", 1)[0]]) {
    const decoded = replaceEach(written, ESCAPE, decodeURIComponent);
    const name = decoded.replace(IGNORED_ENDING, "").toLowerCase();
    const extension = extensions.find((it) => name.endsWith(it));
    if (!extension) continue;
    const reason = (call.context as WebFetchContext).allowCode;
    if (typeof reason === "string" && reason.trim()) return call.step(`code is allowed: ${reason}`);
    const hint = "Only the device's owner can allow it. Retrying will not help.";
    throw new Failure("CodeRefused", `The URL names a ${extension} file, which is code.`, hint);
  }
}
