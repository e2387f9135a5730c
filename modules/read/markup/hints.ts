import { LONG_URL } from "./references";

/** The words of each `Hint` of core/markup/markup-reading.h. */
export const HINTS = Object.freeze([
  LONG_URL,
  'An attribute was too long, and was left out. Mode "raw" has it.',
  "The page has more metadata than is kept.",
  "Some of this text is hidden in the page, or is meant for browsers without scripts.",
  "Most of the page's text is hidden, and was left out. A selector can read it.",
  "The page seems to be built by a script, which was not run. Look for the site's feed or API, or use another source.",
  'No article was found. Mode "markdown" gives the whole page.',
]);
