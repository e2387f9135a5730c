// What an element's tag, role, class and id say about whether it is part of the article.
import { attribute } from "./attributes";
import { clip } from "./characters";
import { FURNITURE } from "./elements";

const NEUTRAL = 0;
/** Named as the place where the article is. */
export const CONTENT = 1;
/** Named like furniture, but so are wrappers of whole pages ("with-sidebar"): content inside overrules it. */
export const DOUBTFUL = 2;
/** Named as furniture, even where it holds an `<article>`, as comments and teasers do. */
const LIKELY = 3;
/** Furniture by its tag or role. */
export const CERTAIN = 4;

const MAX_NAMES = 120;

function verdicts(...groups: [number, string][]): ReadonlyMap<string, number> {
  return Object.freeze(new Map(groups.flatMap(([is, words]) => words.split(" ").map((word) => [word, is]))));
}

const ROLES = verdicts(
  [CONTENT, "main article"],
  [CERTAIN, "navigation banner contentinfo complementary search menu menubar toolbar dialog alertdialog"],
);

const WORDS = verdicts(
  [CONTENT, "article content entry post story main body text"],
  [
    DOUBTFUL,
    "nav navbar navigation menu sidebar footer masthead banner toolbar widget ad ads advert advertisement share " +
      "sharing social modal popup promo rail",
  ],
  [
    LIKELY,
    "comments disqus cookie cookies consent gdpr related recommended trending breadcrumb breadcrumbs newsletter " +
      "signup pagination pager toc infobox navbox caption skip dropdown outbrain taboola",
  ],
);

/** After one of these a class tells of a state or a topic ("has-comments", "tag-cookies"), not of what the element is. */
const QUALIFIERS = " has with no is tag category js ";

export function judge(name: string, kind: number, source: string): number {
  if (kind & FURNITURE) return CERTAIN;
  if (name === "main" || name === "article") return CONTENT;
  if (source === name) return NEUTRAL;
  if (source.includes("role=")) {
    const verdict = ROLES.get(attribute(source, "role") ?? "");
    if (verdict) return verdict;
  }
  if (source.includes("articleBody")) return CONTENT;
  // Sections take their ids from their titles, which may hold any word.
  const id = !source.includes("id=") || source.includes("section") ? "" : attribute(source, "id");
  const names = clip(`${attribute(source, "class") ?? ""} ${id ?? ""}`, MAX_NAMES).toLowerCase();
  const words = names.replaceAll("_", "-").replaceAll(" ", "--").split("-");
  let verdict = NEUTRAL;
  for (let i = 0; i < words.length; i++) {
    const said = words[i] && WORDS.get(words[i]);
    if (said && said > verdict && !(i && QUALIFIERS.includes(` ${words[i - 1]} `))) verdict = said;
  }
  return verdict;
}
