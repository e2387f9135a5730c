/** The rules by which a document's markup is read. XHTML is HTML with CDATA sections. In the order of the core's `Language`. */
export const LANGUAGES = Object.freeze(["html", "xhtml", "xml"] as const);
export type Language = (typeof LANGUAGES)[number];

const XML_TYPE = /[/+]xml\s*(;|$)/i;
const XHTML_TYPE = /xhtml/i;
const FIRST_TAG = /<(!doctype\s+html|[^\s!?/<>]{1,40})/i;
const PAGE_ROOT = /^(html$|!)/i;
const OPENS_AS_XML = /^\s*?<(\?xml|rss|feed|rdf:)/i;
const OPENS_WITH_TAG = /^\s*?</;
/** Data seldom has elements of these names. */
const HTML_TAG =
  /<(html|head|meta|script|style|div|span|p|a|b|i|br|hr|h[1-6]|table|tr|td|ul|ol|li|img|pre|font|center|form|strong|em|svg|iframe|frameset)[\s/>]/i;
/** A page, or a part of one, may start with these too. */
const HTML_START =
  /^(body|title|link|base|noscript|main|section|article|header|footer|nav|aside|figure|blockquote|dl|tbody|label|input|button|select|option)$|-/i;

/** Tells by the `Content-Type` and the start of the text. A device's small server often labels all its replies as HTML. */
export function languageOf(type = "", opening: string): Language {
  const isLabelledXml = XML_TYPE.test(type);
  const root = OPENS_WITH_TAG.test(opening) ? FIRST_TAG.exec(opening)?.[1] : undefined;
  const isPage = root !== undefined && PAGE_ROOT.test(root);
  if (isLabelledXml) return isPage || XHTML_TYPE.test(type) ? "xhtml" : "xml";
  if (!root || isPage || HTML_TAG.test(`<${root}>`)) return "html";
  return OPENS_AS_XML.test(opening) || !(HTML_START.test(root) || HTML_TAG.test(opening)) ? "xml" : "html";
}
