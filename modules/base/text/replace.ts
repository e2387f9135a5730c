const WINDOW_CHARS = 128;
/** A pattern may look this far past its match, and no further from a place where it does not match. */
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
    // The window doubles while one match runs on, so that the match is not read over and over.
    const more = WINDOW_CHARS + window.length;
    window += text.slice(0, more);
    text = text.slice(more);
    let piece = "";
    let match;
    while ((match = pattern.exec(window))) {
      const rest = window.slice(match.index + match[0].length);
      if (text && rest.length < LOOKAHEAD_CHARS) break;
      piece += window.slice(0, match.index) + replace(match[0]);
      window = rest;
    }
    const settled = match?.index ?? -LOOKAHEAD_CHARS;
    done += piece + window.slice(0, settled);
    window = window.slice(settled);
  }
  return done + window;
}
