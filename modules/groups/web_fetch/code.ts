import { Failure } from "../../base/failure";
import { replaceEach } from "../../base/text/replace";
import type { Url } from "../../base/url/url";
import type { Call, CallContext } from "../../call/call";
import { isWriting } from "../../net/http/request";
import { CODE_PAGES_KEY } from "../../policy/stored";
import type { Porthole } from "../../porthole";
import { decodeText } from "../../base/text/decode-text";
import type { Content } from "../../read/decoding";

export const CODE_EXTENSIONS: readonly string[] = Object.freeze([
  ...[".pkl", ".pickle", ".dill", ".joblib", ".pt", ".pth", ".ckpt"],
  ...[".py", ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".rb", ".pl", ".php", ".js", ".mjs", ".ipynb"],
  ...[".exe", ".dll", ".so", ".dylib", ".wasm", ".jar", ".xsa"],
]);

export interface WebFetchContext extends CallContext {
  /** The app's reason for letting this call fetch code. It lifts that rule and no other. */
  readonly allowCode?: string;
}

const IS_ON = /^(1|true|on|yes)$/i;
const OPENS_AS_PAGE = /^\s*?<(?!\?(?!xml)|%)/i;
/** A template that the server did not run may open as a page does. */
const HOLDS_SCRIPT = /<\?(php|=)/i;
const HTML_OR_XML_TYPE = /^\s*text\/html|[/+]xml\s*(;|$)/i;
const JSON_TYPE = /[/+-](nd)?json\s*(;|$)/i;
const OPENS_AS_VALUE = /^\s*?([-\d"{[]|true|false|null)/;
/** PHP labels all that it prints as HTML unless it is told otherwise. Under that type, JSON has to be unmistakable. */
const OPENS_AS_JSON = /^[\s[]*?(\{\s*?("[^"]*?"\s*?:|\})|\[\s*?(\]|("[^"]*?"|-?\d[\d.]*?)\s*?[,\]]))/;
/** Code that is JSON itself. */
const NOTEBOOK = ".ipynb";
const ESCAPE = /%[0-7][\da-f]/i;
/** Servers pass over these at the end of a name. */
const IGNORED_ENDING = /(?<![\0- .])[\0- .]*?$/;

/** The extension by which the URL's path names code. `extensions` are in lower case, with their dots. */
function codeExtension(url: Url, extensions: readonly string[]): string | undefined {
  const segment = url.path.slice(url.path.lastIndexOf("/") + 1);
  const longest = Math.max(...extensions.map((it) => it.length));
  // With its parameters, as in `run.sh;v=2`, and without. A segment can be long, so it is copied only where it has to be.
  for (const written of segment.includes(";") ? [segment, segment.slice(0, segment.indexOf(";"))] : [segment]) {
    const decoded = replaceEach(written, ESCAPE, decodeURIComponent);
    const end = decoded.search(IGNORED_ENDING);
    const ending = decoded.slice(Math.max(0, end - longest), end).toLowerCase();
    const extension = extensions.find((it) => ending.endsWith(it));
    if (extension) return extension;
  }
  return undefined;
}

/** A server that does not run its scripts labels them any way, so both the type and the opening have to say so. */
function isDocument(extension: string, type: string, content: Content, opening: string): boolean {
  if (content === "binary") return false;
  const isMarkup = content === "html" || HTML_OR_XML_TYPE.test(type);
  if (isMarkup && OPENS_AS_PAGE.test(opening)) return !HOLDS_SCRIPT.test(opening);
  if (extension === NOTEBOOK) return false;
  return JSON_TYPE.test(type) ? OPENS_AS_VALUE.test(opening) : isMarkup && OPENS_AS_JSON.test(opening);
}

/** Refuses code, for one request and its redirects. */
export class CodeRule {
  /** The extension of a hop that was let through in case its reply is a page or data. */
  suspect: string | undefined = undefined;

  constructor(
    private readonly porthole: Porthole,
    private readonly extensions: readonly string[],
    private readonly call: Call,
    private readonly method: string,
  ) {}

  checkUrl(url: Url): void {
    const extension = codeExtension(url, this.extensions);
    if (!extension) return;
    const reason = (this.call.context as WebFetchContext).allowCode;
    if (typeof reason === "string" && reason.trim()) return this.call.step(`code is allowed: ${reason}`);
    // A request that writes would have had its effect before its reply could be refused.
    const mayBePage = !isWriting(this.method);
    if (mayBePage && this.allowsPages()) return void (this.suspect = extension);
    const remedy = mayBePage ? `: if it is a web page or data, by turning on ${CODE_PAGES_KEY}` : "";
    const hint = `Only the device's owner can allow it${remedy}. Retrying will not help.`;
    throw new Failure("CodeRefused", `The URL names a ${extension} file, which is code.`, hint);
  }

  checkBody(type: string | undefined, content: Content, opening: Uint8Array): void {
    if (!this.suspect || isDocument(this.suspect, type ?? "", content, decodeText(opening))) return;
    const message = `The URL names a ${this.suspect} file, and the reply may be code, not a page or data.`;
    throw this.porthole.client.gate.refuse(this.call, new Failure("CodeRefused", message, "Use another source."));
  }

  private allowsPages(): boolean {
    const { ports, namespace } = this.porthole;
    try {
      return IS_ON.test(ports.settings.get(namespace, CODE_PAGES_KEY) ?? "");
    } catch {
      return false;
    }
  }
}
