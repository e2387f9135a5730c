const WINDOW_CHARS = 128;
/** How far past the end of a match its pattern may look. */
const LOOKAHEAD_CHARS = 8;

/**
 * `text.replace(pattern, …)` for every match, with a `pattern` that has no `g` flag and never matches nothing.
 * XS compiles a literal each time it meets one, a preloaded expression cannot keep a `lastIndex`, and `replaceAll`
 * takes two slots for each match. Slicing walks a whole string there, so it is done in a short window.
 */
export function replaceEach(text: string, pattern: RegExp, replace: (match: string) => string): string {
  if (!pattern.test(text)) return text;
  let done = "";
  let window = "";
  while (text) {
    let piece = "";
    window += text.slice(0, WINDOW_CHARS);
    text = text.slice(WINDOW_CHARS);
    for (let match; (match = pattern.exec(window));) {
      const rest = window.slice(match.index + match[0].length);
      if (text && rest.length < LOOKAHEAD_CHARS) break;
      piece += window.slice(0, match.index) + replace(match[0]);
      window = rest;
    }
    done += piece;
  }
  return done + window;
}
