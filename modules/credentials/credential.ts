// One credential and its stored form. No message here quotes the input: any word of it could be the secret.
import { Failure } from "../base/failure";
import { type Address, ADDRESS_BITS, hostMask } from "../base/url/address";
import { parseUrl } from "../base/url/url";
import { readHeaders } from "../net/http/request";
import { classify } from "../policy/address-class";
import { isAnyHost } from "../policy/match";
import { type Pattern, parsePattern } from "../policy/pattern";
import { isLocalName } from "../policy/rules";

/** Where a secret goes. Without `header`, `query`, `path` or `oauth`, it is sent as `Authorization: Bearer`. */
export interface Binding {
  /** An allowlist entry, but not `*`. */
  readonly host: string;
  readonly header?: string;
  readonly query?: string;
  /** `{NAME}` in a URL's path stands for it. */
  readonly path?: string;
  /** An OAuth 2 token endpoint. The secret is the client's and goes there alone; the host gets the token. */
  readonly oauth?: string;
  readonly client_id?: string;
  /** With commas between scopes. */
  readonly scope?: string;
  /** What the token is for, as RFC 8707 names it. */
  readonly resource?: string;
  /** The same, as Auth0 and others name it. */
  readonly audience?: string;
  /** Send it over plain http too. For local hosts only. */
  readonly http?: boolean;
  /** Reserves it for the calls whose context has this name as `credential`. */
  readonly app?: string;
}

export interface CredentialSpec extends Binding {
  /** Only a public OAuth client has none. */
  readonly secret?: string;
  /** Without it, `oauth` asks for the client's own token. */
  readonly refresh_token?: string;
}

export interface Credential extends CredentialSpec {
  readonly pattern: Pattern;
}

/** Masking anything shorter would blot out ordinary text. */
export const MIN_SECRET_CHARS = 8;
const MAX_SECRET_CHARS = 2048;
/** The longest NVS string. */
export const MAX_STORED_CHARS = 3999;

const FIELDS = Object.freeze([
  "host",
  "header",
  "query",
  "path",
  "oauth",
  "client_id",
  "scope",
  "resource",
  "audience",
  "refresh_token",
  "http",
  "app",
] as const);
const SECRET_MARK = " secret=";
/** Not every field: a stored cookie may hold ` path=`. */
const FIELD_IN_SECRET = / (host|header|query|http|app)=/;
const HAS_OAUTH = /(^| )oauth=/;
const NOT_PRINTABLE = /[^ -~]/;
const NOT_IN_HOST = /[^!-~]|[,;]/;
const NOT_IN_WORD = /[^!-~]|^$/;
const MAX_WORD_CHARS = 512;
const REFRESH_TOKEN = /(?<=(?:^| )refresh_token=)[!-~]+?(?![!-~])/;
const NAME = /^[\w.-]{1,64}$/;

function refuse(cause: string, hint = 'Write "host=api.example.com header=X-Api-Key secret=...".'): Failure {
  return new Failure("InvalidInput", cause, hint);
}

function lastAddress(network: Address, bits: number): Address {
  return network.map((group, index) => group | hostMask(bits, index));
}

function isLocal({ name = "", address, bits = ADDRESS_BITS }: Pick<Pattern, "name" | "address" | "bits">): boolean {
  if (!address) return isLocalName(name);
  const kind = classify(address);
  return kind !== "public" && kind !== "forbidden" && classify(lastAddress(address, bits)) === kind;
}

function readPattern(host: unknown, http: boolean): Pattern {
  let pattern;
  try {
    if (typeof host === "string" && !NOT_IN_HOST.test(host)) pattern = parsePattern(host, "subdomains");
  } catch {
    // Its message quotes the entry.
  }
  if (!pattern) throw refuse("A credential's host must be one allowlist entry.");
  if (isAnyHost(pattern) || (pattern.address && pattern.bits !== ADDRESS_BITS && !isLocal(pattern))) {
    throw refuse("A credential cannot be for * or for a range of public addresses.", "Name the host that issued it.");
  }
  if (http && !isLocal(pattern)) throw refuse("Only a local host may get a secret over plain http.", "Use https.");
  if (!http && pattern.scheme === "http") {
    throw refuse("The host is an http URL, and secrets go over https.", "For a local host, add http=yes.");
  }
  return pattern;
}

function checkSecret(secret: unknown): void {
  if (typeof secret !== "string") throw refuse("A credential needs a secret, as text.");
  const hint = "Copy the secret again.";
  if (secret.length < MIN_SECRET_CHARS || secret.length > MAX_SECRET_CHARS) {
    throw refuse(`A secret has ${MIN_SECRET_CHARS} to ${MAX_SECRET_CHARS} characters.`, hint);
  }
  if (NOT_PRINTABLE.test(secret)) throw refuse("The secret holds a line break, or is not printable ASCII.", hint);
  if (secret !== secret.trim()) throw refuse("The secret begins or ends with a space.", hint);
  if (FIELD_IN_SECRET.test(secret)) throw refuse("The secret must be the last field.");
}

/** Printable ASCII without a space. */
export function isToken(text: unknown, maxChars: number): text is string {
  return typeof text === "string" && text.length <= maxChars && !NOT_IN_WORD.test(text);
}

function checkOauth({
  oauth,
  client_id,
  scope,
  resource,
  audience,
  refresh_token,
  http,
  secret,
}: CredentialSpec): void {
  const hint = 'Write "host=api.example.com oauth=https://example.com/token client_id=ID secret=...".';
  if (oauth === undefined) {
    if ((client_id ?? scope ?? resource ?? audience ?? refresh_token) === undefined) return;
    throw refuse("The fields client_id, scope, resource, audience and refresh_token go with oauth.", hint);
  }
  if (![oauth, client_id, scope ?? "-", resource ?? "-", audience ?? "-"].every((it) => isToken(it, MAX_WORD_CHARS))) {
    throw refuse(
      `With oauth goes a client_id. They, scope, resource and audience have 1 to ${MAX_WORD_CHARS} characters and no space.`,
      hint,
    );
  }
  // RFC 6749, section 4.4: only a client with a secret can get a token of its own.
  if (secret === undefined && (refresh_token?.length ?? 0) < MIN_SECRET_CHARS) {
    throw refuse(`With oauth goes a secret, or a refresh_token of at least ${MIN_SECRET_CHARS} characters.`, hint);
  }
  if (refresh_token !== undefined && !isToken(refresh_token, Infinity)) {
    throw refuse("A refresh token is printable ASCII with no space.", "Copy it again.");
  }
  let url;
  try {
    url = parseUrl(oauth);
  } catch {
    throw refuse("The field oauth is the token endpoint's whole URL.", hint);
  }
  if (url.scheme !== "https" && !(http && isLocal(url))) {
    throw refuse("A token endpoint has to be https.", "For a local one, add http=yes.");
  }
}

/** Throws `InvalidInput`. */
export function checkCredential(spec: CredentialSpec): Credential {
  if (Object.keys(spec).some((key) => key !== "secret" && !FIELDS.includes(key as never))) {
    throw refuse(`A credential has only the fields ${FIELDS.join(", ")} and secret.`);
  }
  const { host, header, query, path, oauth, http = false, app, secret } = spec;
  if ([header, query, path, app].some((name) => name !== undefined && !(typeof name === "string" && NAME.test(name)))) {
    throw refuse("A header, query, path or app name has 1 to 64 letters, digits, dots, _ or -.");
  }
  if (header && query) throw refuse("A credential is a header or a query parameter, not both.");
  if ([header, query, path, oauth].filter(Boolean).length > 1)
    throw refuse("A credential has only one of header, query, path and oauth.");
  if (header && !readHeaders([[header, ""]]).length) throw refuse("That header is Porthole's own to set.");
  if (typeof http !== "boolean") throw refuse("The field http is yes or no (true or false in JSON).");
  if (secret !== undefined || oauth === undefined) checkSecret(secret);
  checkOauth(spec);
  return { ...spec, pattern: readPattern(host, http) };
}

/** All that follows `secret=`, which is the last field. */
export function secretIn(text: string): string | undefined {
  const at = text.indexOf(SECRET_MARK);
  return at < 0 ? undefined : text.slice(at + SECRET_MARK.length);
}

/** What is secret in a stored text, even a damaged one. */
export function secretsIn(text: string): string[] {
  return [secretIn(text)?.trim(), REFRESH_TOKEN.exec(text)?.[0]].filter(Boolean) as string[];
}

function badField(): Failure {
  return refuse("Each field of a credential is NAME=VALUE, and comes once.");
}

/** Says where the value of each field before the secret lies, and copies none: a refresh token may fill the text. */
export function visitFields(text: string, visit: (name: string, from: number, to: number) => void): void {
  let end = text.indexOf(SECRET_MARK);
  if (end < 0) end = text.length;
  while (end > 0 && !text[end - 1].trim()) end--;
  for (let at = 0; at < end; at++) {
    if (!text[at].trim()) continue;
    const equals = text.indexOf("=", at);
    const space = text.indexOf(" ", at);
    const to = space < 0 ? end : Math.min(space, end);
    if (equals < 0 || equals > to) throw badField();
    visit(text.slice(at, equals), equals + 1, to);
    at = to;
  }
}

/** Reads `host=ENTRY [FIELD=VALUE ...] secret=TEXT`, where a public OAuth client has no secret. Throws `InvalidInput`. */
export function parseCredential(text: string): Credential {
  if (text.length > MAX_STORED_CHARS) throw refuse(`A credential has at most ${MAX_STORED_CHARS} characters.`);
  const secret = secretIn(text);
  if (secret === undefined && (!HAS_OAUTH.test(text) || text.startsWith("secret="))) {
    throw refuse("A credential ends with secret= and the secret.");
  }
  const spec: Record<string, unknown> = Object.create(null);
  visitFields(text, (name, from, to) => {
    if (name in spec) throw badField();
    spec[name] = text.slice(from, to);
  });
  if (spec.http === "yes" || spec.http === "no") spec.http = spec.http === "yes";
  return checkCredential({ ...spec, secret } as CredentialSpec);
}

function formatBinding(binding: CredentialSpec): string {
  const given = FIELDS.filter((name) => binding[name]);
  return given.map((name) => `${name}=${name === "http" ? "yes" : binding[name]}`).join(" ");
}

/** How long a refresh token may be, in one NVS string with the credential's other fields. */
export function refreshTokenRoom(spec: CredentialSpec): number {
  return MAX_STORED_CHARS + 1 - formatCredential({ ...spec, refresh_token: "-" }).length;
}

export function formatCredential(spec: CredentialSpec): string {
  return spec.secret === undefined ? formatBinding(spec) : formatBinding(spec) + SECRET_MARK + spec.secret;
}
