// The elements that the readers know by name, and what each is. Any other is plain inline content.
#pragma once
#include "markup-span.h"

// What an element is, as bits.
typedef uint32_t Kind;
enum {
  // It has no content. Also set for `<name/>`.
  KIND_VOID = 1 << 0,
  KIND_BLOCK = 1 << 1,
  // Its content is not part of the page's text.
  KIND_SILENT = 1 << 2,
  // Its content is text up to its end tag, whatever that text looks like.
  KIND_RAW = 1 << 3,
  KIND_PARAGRAPH = 1 << 4,
  KIND_HEADING = 1 << 5,
  KIND_LIST = 1 << 6,
  KIND_ITEM = 1 << 7,
  KIND_TABLE = 1 << 8,
  KIND_ROW_GROUP = 1 << 9,
  KIND_ROW = 1 << 10,
  KIND_CELL = 1 << 11,
  KIND_QUOTE = 1 << 12,
  KIND_PRE = 1 << 13,
  KIND_ANCHOR = 1 << 14,
  KIND_CODE = 1 << 15,
  KIND_STRONG = 1 << 16,
  KIND_EMPHASIS = 1 << 17,
  KIND_OPTION = 1 << 18,
  KIND_ROOT = 1 << 19,
  // It surrounds an article without being part of it.
  KIND_BOILERPLATE = 1 << 20,
  KIND_STRUCK = 1 << 21,
  KIND_SUPERSCRIPT = 1 << 22,
  KIND_SUBSCRIPT = 1 << 23,
  // It is MathML.
  KIND_MATH = 1 << 24,
};

// In alphabetical order, because names are found by bisection.
#define ELEMENTS(X)                                                                                                    \
  X(A, "a", KIND_ANCHOR)                                                                                               \
  X(ABBR, "abbr", 0)                                                                                                   \
  X(ADDRESS, "address", KIND_BLOCK)                                                                                    \
  X(ANNOTATION, "annotation", KIND_SILENT)                                                                             \
  X(ANNOTATION_XML, "annotation-xml", KIND_MATH)                                                                       \
  X(APPLY, "apply", KIND_MATH)                                                                                         \
  X(AREA, "area", KIND_VOID)                                                                                           \
  X(ARTICLE, "article", KIND_BLOCK)                                                                                    \
  X(ASIDE, "aside", KIND_BLOCK | KIND_BOILERPLATE)                                                                     \
  X(AUDIO, "audio", KIND_SILENT)                                                                                       \
  X(B, "b", KIND_STRONG)                                                                                               \
  X(BASE, "base", KIND_VOID)                                                                                           \
  X(BLOCKQUOTE, "blockquote", KIND_BLOCK | KIND_QUOTE)                                                                 \
  X(BODY, "body", KIND_BLOCK | KIND_ROOT)                                                                              \
  X(BR, "br", KIND_VOID)                                                                                               \
  X(BUTTON, "button", KIND_BOILERPLATE)                                                                                \
  X(CANVAS, "canvas", KIND_SILENT)                                                                                     \
  X(CAPTION, "caption", KIND_BLOCK)                                                                                    \
  X(CENTER, "center", KIND_BLOCK)                                                                                      \
  X(CITE, "cite", 0)                                                                                                   \
  X(CODE, "code", KIND_CODE)                                                                                           \
  X(COL, "col", KIND_VOID)                                                                                             \
  X(DATALIST, "datalist", KIND_SILENT)                                                                                 \
  X(DD, "dd", KIND_BLOCK | KIND_ITEM)                                                                                  \
  X(DEL, "del", KIND_STRUCK)                                                                                           \
  X(DETAILS, "details", KIND_BLOCK)                                                                                    \
  X(DIALOG, "dialog", KIND_BLOCK | KIND_BOILERPLATE)                                                                   \
  X(DIV, "div", KIND_BLOCK)                                                                                            \
  X(DL, "dl", KIND_BLOCK | KIND_LIST)                                                                                  \
  X(DT, "dt", KIND_BLOCK | KIND_ITEM)                                                                                  \
  X(EM, "em", KIND_EMPHASIS)                                                                                           \
  X(EMBED, "embed", KIND_VOID)                                                                                         \
  X(FIELDSET, "fieldset", KIND_BLOCK)                                                                                  \
  X(FIGCAPTION, "figcaption", KIND_BLOCK | KIND_BOILERPLATE)                                                           \
  X(FIGURE, "figure", KIND_BLOCK)                                                                                      \
  X(FONT, "font", 0)                                                                                                   \
  X(FOOTER, "footer", KIND_BLOCK | KIND_BOILERPLATE)                                                                   \
  X(FORM, "form", KIND_BLOCK)                                                                                          \
  X(G, "g", 0)                                                                                                         \
  X(H1, "h1", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(H2, "h2", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(H3, "h3", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(H4, "h4", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(H5, "h5", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(H6, "h6", KIND_BLOCK | KIND_HEADING)                                                                               \
  X(HEAD, "head", 0)                                                                                                   \
  X(HEADER, "header", KIND_BLOCK)                                                                                      \
  X(HGROUP, "hgroup", KIND_BLOCK)                                                                                      \
  X(HR, "hr", KIND_VOID | KIND_BLOCK)                                                                                  \
  X(HTML, "html", KIND_BLOCK | KIND_ROOT)                                                                              \
  X(I, "i", KIND_EMPHASIS)                                                                                             \
  X(IFRAME, "iframe", KIND_SILENT | KIND_RAW)                                                                          \
  X(IMG, "img", KIND_VOID)                                                                                             \
  X(INPUT, "input", KIND_VOID)                                                                                         \
  X(KBD, "kbd", KIND_CODE)                                                                                             \
  X(LABEL, "label", 0)                                                                                                 \
  X(LEGEND, "legend", KIND_BLOCK)                                                                                      \
  X(LI, "li", KIND_BLOCK | KIND_ITEM)                                                                                  \
  X(LINK, "link", KIND_VOID)                                                                                           \
  X(MAIN, "main", KIND_BLOCK)                                                                                          \
  X(MATH, "math", KIND_MATH)                                                                                           \
  X(MENU, "menu", KIND_BLOCK | KIND_LIST)                                                                              \
  X(META, "meta", KIND_VOID)                                                                                           \
  X(MFENCED, "mfenced", KIND_MATH)                                                                                     \
  X(MFRAC, "mfrac", KIND_MATH)                                                                                         \
  X(MI, "mi", KIND_MATH)                                                                                               \
  X(MMULTISCRIPTS, "mmultiscripts", KIND_MATH)                                                                         \
  X(MN, "mn", KIND_MATH)                                                                                               \
  X(MO, "mo", KIND_MATH)                                                                                               \
  X(MOVER, "mover", KIND_MATH)                                                                                         \
  X(MPHANTOM, "mphantom", KIND_MATH)                                                                                   \
  X(MPRESCRIPTS, "mprescripts", KIND_MATH)                                                                             \
  X(MROOT, "mroot", KIND_MATH)                                                                                         \
  X(MROW, "mrow", KIND_MATH)                                                                                           \
  X(MSPACE, "mspace", KIND_MATH)                                                                                       \
  X(MSQRT, "msqrt", KIND_MATH)                                                                                         \
  X(MSUB, "msub", KIND_MATH)                                                                                           \
  X(MSUBSUP, "msubsup", KIND_MATH)                                                                                     \
  X(MSUP, "msup", KIND_MATH)                                                                                           \
  X(MTABLE, "mtable", KIND_MATH)                                                                                       \
  X(MTD, "mtd", KIND_MATH)                                                                                             \
  X(MTEXT, "mtext", KIND_MATH)                                                                                         \
  X(MTR, "mtr", KIND_MATH)                                                                                             \
  X(MUNDER, "munder", KIND_MATH)                                                                                       \
  X(MUNDEROVER, "munderover", KIND_MATH)                                                                               \
  X(NAV, "nav", KIND_BLOCK | KIND_BOILERPLATE)                                                                         \
  X(NOEMBED, "noembed", KIND_SILENT | KIND_RAW)                                                                        \
  X(NOFRAMES, "noframes", KIND_SILENT | KIND_RAW)                                                                      \
  X(NONE, "none", KIND_MATH)                                                                                           \
  X(NOSCRIPT, "noscript", KIND_SILENT)                                                                                 \
  X(OBJECT, "object", KIND_SILENT)                                                                                     \
  X(OL, "ol", KIND_BLOCK | KIND_LIST)                                                                                  \
  X(OPTION, "option", KIND_OPTION)                                                                                     \
  X(P, "p", KIND_BLOCK | KIND_PARAGRAPH)                                                                               \
  X(PARAM, "param", KIND_VOID)                                                                                         \
  X(PATH, "path", 0)                                                                                                   \
  X(PICTURE, "picture", 0)                                                                                             \
  X(PRE, "pre", KIND_BLOCK | KIND_PRE)                                                                                 \
  X(RP, "rp", KIND_SILENT)                                                                                             \
  X(S, "s", KIND_STRUCK)                                                                                               \
  X(SAMP, "samp", KIND_CODE)                                                                                           \
  X(SCRIPT, "script", KIND_SILENT | KIND_RAW)                                                                          \
  X(SEARCH, "search", KIND_BLOCK | KIND_BOILERPLATE)                                                                   \
  X(SECTION, "section", KIND_BLOCK)                                                                                    \
  X(SELECT, "select", KIND_SILENT)                                                                                     \
  X(SEMANTICS, "semantics", KIND_MATH)                                                                                 \
  X(SMALL, "small", 0)                                                                                                 \
  X(SOURCE, "source", KIND_VOID)                                                                                       \
  X(SPAN, "span", 0)                                                                                                   \
  X(STRIKE, "strike", KIND_STRUCK)                                                                                     \
  X(STRONG, "strong", KIND_STRONG)                                                                                     \
  X(STYLE, "style", KIND_SILENT | KIND_RAW)                                                                            \
  X(SUB, "sub", KIND_SUBSCRIPT)                                                                                        \
  X(SUMMARY, "summary", KIND_BLOCK)                                                                                    \
  X(SUP, "sup", KIND_SUPERSCRIPT)                                                                                      \
  X(SVG, "svg", KIND_SILENT)                                                                                           \
  X(TABLE, "table", KIND_BLOCK | KIND_TABLE)                                                                           \
  X(TBODY, "tbody", KIND_BLOCK | KIND_ROW_GROUP)                                                                       \
  X(TD, "td", KIND_BLOCK | KIND_CELL)                                                                                  \
  X(TEMPLATE, "template", KIND_SILENT)                                                                                 \
  X(TEXTAREA, "textarea", KIND_SILENT | KIND_RAW)                                                                      \
  X(TFOOT, "tfoot", KIND_BLOCK | KIND_ROW_GROUP)                                                                       \
  X(TH, "th", KIND_BLOCK | KIND_CELL)                                                                                  \
  X(THEAD, "thead", KIND_BLOCK | KIND_ROW_GROUP)                                                                       \
  X(TIME, "time", 0)                                                                                                   \
  X(TITLE, "title", KIND_SILENT | KIND_RAW)                                                                            \
  X(TR, "tr", KIND_BLOCK | KIND_ROW)                                                                                   \
  X(TRACK, "track", KIND_VOID)                                                                                         \
  X(TT, "tt", KIND_CODE)                                                                                               \
  X(U, "u", 0)                                                                                                         \
  X(UL, "ul", KIND_BLOCK | KIND_LIST)                                                                                  \
  X(VIDEO, "video", KIND_SILENT)                                                                                       \
  X(WBR, "wbr", KIND_VOID)

#define AS_ELEMENT(id, name, kind) ELEMENT_##id,
typedef enum { ELEMENT_UNKNOWN, ELEMENTS(AS_ELEMENT) ELEMENT_COUNT } Element;
#undef AS_ELEMENT

// `name` is in lower case.
Element elementNamed(Span name);
// Empty for ELEMENT_UNKNOWN.
Span elementName(Element element);
Kind elementKind(Element element);
