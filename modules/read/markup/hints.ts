import { LONG_URL } from "./references";

/** The words of each `Hint` of core/markup/markup-reading.h. */
export const HINTS = Object.freeze([
  LONG_URL,
  'A tag was too long, and lost a part of its attributes. Mode "raw" has them whole.',
  "The document breaks off before its end, so a part of it is missing.",
  "An entry names no URL, and was left out.",
  "The page has more metadata than is kept.",
  "Some of this text is hidden in the page, or is meant for browsers without scripts.",
  "Most of the page's text is hidden, and was left out. A selector can read it.",
  "The page seems to be built by a script, which was not run. Look for the site's feed or API, or use another source.",
  'No article was found. Mode "markdown" gives the whole page.',
]);
