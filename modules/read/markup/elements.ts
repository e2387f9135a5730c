// What an element is, as bits. An element that is not listed is plain inline content.
export const VOID = 1 << 0;
export const BLOCK = 1 << 1;
/** Its content is not part of the page's text. */
export const SILENT = 1 << 2;
/** Its content is text up to its end tag, whatever that text looks like. */
export const RAW = 1 << 3;
export const PARAGRAPH = 1 << 4;
export const HEADING = 1 << 5;
export const LIST = 1 << 6;
export const ITEM = 1 << 7;
export const TABLE = 1 << 8;
export const ROW_GROUP = 1 << 9;
export const ROW = 1 << 10;
export const CELL = 1 << 11;
export const QUOTE = 1 << 12;
export const PRE = 1 << 13;
export const ANCHOR = 1 << 14;
export const CODE = 1 << 15;
export const STRONG = 1 << 16;
export const EMPHASIS = 1 << 17;
export const OPTION = 1 << 18;
export const ROOT = 1 << 19;
/** Surrounds an article without being part of it. */
export const BOILERPLATE = 1 << 20;
export const STRUCK = 1 << 21;
export const SUPERSCRIPT = 1 << 22;
export const SUBSCRIPT = 1 << 23;

function table(...groups: [number, string][]): ReadonlyMap<string, number> {
  return Object.freeze(new Map(groups.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind]))));
}

export const ELEMENTS = table(
  [0, "span small u font abbr cite time label picture head path g"],
  [VOID, "area base br col embed img input link meta param source track wbr"],
  [VOID | BLOCK, "hr"],
  [BLOCK, "address article caption center details div fieldset figure form header hgroup legend main section summary"],
  [BLOCK | BOILERPLATE, "aside dialog figcaption footer nav search"],
  [BOILERPLATE, "button"],
  [BLOCK | ROOT, "html body"],
  [SILENT, "audio canvas datalist noscript object select svg template video annotation rp"],
  [SILENT | RAW, "iframe noembed noframes script style textarea title"],
  [BLOCK | PARAGRAPH, "p"],
  [BLOCK | HEADING, "h1 h2 h3 h4 h5 h6"],
  [BLOCK | LIST, "dl menu ol ul"],
  [BLOCK | ITEM, "dd dt li"],
  [BLOCK | TABLE, "table"],
  [BLOCK | ROW_GROUP, "tbody tfoot thead"],
  [BLOCK | ROW, "tr"],
  [BLOCK | CELL, "td th"],
  [BLOCK | QUOTE, "blockquote"],
  [BLOCK | PRE, "pre"],
  [ANCHOR, "a"],
  [CODE, "code kbd samp tt"],
  [STRONG, "b strong"],
  [EMPHASIS, "em i"],
  [STRUCK, "del s strike"],
  [SUPERSCRIPT, "sup"],
  [SUBSCRIPT, "sub"],
  [OPTION, "option"],
);
