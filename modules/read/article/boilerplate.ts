// What an element's tag, role, class and id say about whether it is part of the article.
import { attribute } from "../markup/attributes";
import { clip } from "../markup/characters";
import { BOILERPLATE } from "../markup/elements";

/** Named as the place where the article is. */
export const CONTENT = -1;
export const NEUTRAL = 0;
/** Named like boilerplate, but so are wrappers of whole pages ("with-sidebar"): enough prose inside overrules it. */
export const DOUBTFUL = 1;
/** Named as boilerplate that holds prose itself, as comments do. Once the article has opened, nothing overrules it. */
export const LIKELY = 2;
/** Boilerplate by its tag or role. */
export const CERTAIN = 3;

const MAX_NAMES = 120;
/** A word of this many letters is also known at either end of a longer one, as in `relatedposts`. */
const STEM_LETTERS = 6;

const ROLES = " navigation banner contentinfo complementary search menu menubar toolbar dialog alertdialog ";

const CONTENT_NAME = /[ -](entry|post|article|story)[-_]{0,2}(content|body)( |$)/;

const DOUBTFUL_WORDS =
  "nav navbar navigation menu sidebar header footer masthead banner toolbar rail modal popup overlay login search " +
  "ad ads advert advertisement promo affiliate cta button more subscribe subscription paywall donate " +
  "share sharing social follow rating author byline date meta metadata tags categories credit credits copyright carousel";
const LIKELY_WORDS =
  "comment comments commentlist respond disqus cookie cookies consent gdpr related recommended trending popular " +
  "outbrain taboola newsletter signup breadcrumb breadcrumbs pagination pager toc skip dropdown infobox navbox caption bio";

const VERDICTS: ReadonlyMap<string, number> = Object.freeze(
  new Map([
    ...DOUBTFUL_WORDS.split(" ").map((word) => [word, DOUBTFUL] as const),
    ...LIKELY_WORDS.split(" ").map((word) => [word, LIKELY] as const),
  ]),
);

/** The long words by some of their letters. Of two with the same, the earlier counts. */
function stems(lettersOf: (word: string) => string): ReadonlyMap<string, string> {
  const words = [...VERDICTS.keys()].filter((word) => word.length >= STEM_LETTERS).reverse();
  return Object.freeze(new Map(words.map((word) => [lettersOf(word), word])));
}

const BY_START = stems((word) => word.slice(0, STEM_LETTERS));
const BY_END = stems((word) => word.slice(-STEM_LETTERS));

/** After one of these a class tells of a state or a topic ("has-comments", "tag-cookies"), not of what the element is. */
const QUALIFIERS = " has with no is tag category js ";

function verdictOnWord(word: string): number {
  const verdict = VERDICTS.get(word);
  if (verdict !== undefined || word.length <= STEM_LETTERS) return verdict ?? NEUTRAL;
  const first = BY_START.get(word.slice(0, STEM_LETTERS));
  const last = BY_END.get(word.slice(-STEM_LETTERS));
  return (first && word.startsWith(first)) || (last && word.endsWith(last)) ? DOUBTFUL : NEUTRAL;
}

export function verdictOn(name: string, kind: number, source: string): number {
  if (kind & BOILERPLATE) return CERTAIN;
  if (name === "main" || name === "article") return NEUTRAL;
  let verdict = name === "form" || name === "figure" ? DOUBTFUL : NEUTRAL;
  if (source === name) return verdict;
  const role = source.includes("role=") ? attribute(source, "role") : undefined;
  if (role === "main" || role === "article" || source.includes("articleBody")) return CONTENT;
  if (role && ROLES.includes(` ${role} `)) return CERTAIN;
  // Sections take their ids from their titles, which may hold any word.
  const id = !source.includes("id=") || source.includes("section") ? "" : attribute(source, "id");
  const names = clip(` ${id ?? ""} ${attribute(source, "class") ?? ""}`, MAX_NAMES).toLowerCase();
  if (CONTENT_NAME.test(names)) return CONTENT;
  const words = names.replaceAll("_", "-").replaceAll(" ", "- -").split("-");
  let isQualified = false;
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    if (word === " ") isQualified = false;
    else if (word && !isQualified) {
      isQualified = QUALIFIERS.includes(` ${word} `);
      verdict = Math.max(verdict, verdictOnWord(word));
    }
  }
  return verdict;
}
