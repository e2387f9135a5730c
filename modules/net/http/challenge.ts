// What a 401 asks for.

/** Challenges past this much of a header are not looked at. */
const SEARCHED_CHARS = 512;
const MAX_PARTS = 32;
const SCHEME = /^ {0,8}([a-z][\w-]{0,23})($| {1,8}[^ =])/i;

/** The schemes that a `WWW-Authenticate` header names, such as `Basic, Bearer`, without their parameters. */
export function schemesIn(header: string): string {
  const parts = header.slice(0, SEARCHED_CHARS).split('"', MAX_PARTS);
  const items = parts
    .filter((_, index) => index % 2 === 0)
    .join('""')
    .split(",", MAX_PARTS);
  if (header.length > SEARCHED_CHARS && items.length > 1) items.pop();
  return items.flatMap((item) => SCHEME.exec(item)?.[1] ?? []).join(", ");
}

export function challengeHint(schemes: string | undefined): string | undefined {
  if (!schemes) return undefined;
  return `The server wants authentication by the scheme ${schemes}. The device's owner can store a credential for this host.`;
}
