/**
 * `text.replace(pattern, …)` for every match, with a `pattern` that has no `g` flag and never matches nothing.
 * XS compiles a literal each time it meets one, and a preloaded expression cannot keep a `lastIndex`.
 */
export function replaceEach(text: string, pattern: RegExp, replace: (match: string) => string): string {
  let done = "";
  for (let match; (match = pattern.exec(text));) {
    done += text.slice(0, match.index) + replace(match[0]);
    text = text.slice(match.index + match[0].length);
  }
  return done + text;
}
