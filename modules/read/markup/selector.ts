import { Failure, quote } from "../../base/failure";
import { encodeUtf8 } from "../../base/text/utf8";
import { countChars } from "../measure";

const MAX_SELECTOR = 256;
/** Each step is one bit of a number while matching. */
const MAX_STEPS = 30;
const SUBSET =
  "Use tag, *, .class, #id, [attr] or [attr=value] (also ~= |= ^= $= *=), joined by a space, > or a comma, " +
  `in at most ${MAX_SELECTOR} characters and ${MAX_STEPS} steps. There are no pseudo-classes, sibling combinators or escapes.`;

/** A step or a test, as core/markup/markup-selector.c reads them. */
function clause(sign: string, name: string, value = ""): string {
  return `${sign}${name}\0${value.replaceAll("\0", "\ufffd")}\0`;
}

/** Gives the steps of every alternative one after another, each followed by its tests. */
export function compileSelector(text: string): Uint8Array {
  // A character takes two units at most, and counting takes memory.
  if (text.length > 2 * MAX_SELECTOR || countChars(text) > MAX_SELECTOR) throw refusal("is too long");
  const token =
    /\s*([>,])\s*|(\s+)|([.#]?)((?:[\w-]|[^\0-\x7f])+)|\*|\[\s*([\w:-]+)\s*(?:([~|^$*]?=)\s*(?:"([^"\\]*)"|'([^'\\]*)'|([^\s"'\\\]]+))\s*)?\]/y;
  let clauses = "";
  let steps = 0;
  /** The combinator before the next step, or empty inside a step. */
  let relation = ",";
  for (let rest = text.trim(); rest; token.lastIndex = 0) {
    const match = token.exec(rest);
    const [whole, combinator, space, sigil, word, name, operator = "[", ...values] = match ?? [];
    const isTag = whole === "*" || sigil === "";
    if (!whole || (relation ? combinator : isTag)) throw refusal(`is not understood from ${quote(rest)}`);
    rest = rest.slice(whole.length);
    if (combinator || space) {
      relation = combinator ?? " ";
      continue;
    }
    if (relation) {
      clauses += clause(relation, (isTag && word) || "");
      steps++;
      relation = "";
    }
    if (sigil === ".") clauses += clause("~", "class", word);
    else if (sigil === "#") clauses += clause("=", "id", word);
    else if (!isTag) clauses += clause(operator[0], name, values.join(""));
  }
  if (relation) throw refusal(steps ? "ends with a combinator" : "is empty");
  if (steps > MAX_STEPS) throw refusal("has too many steps");
  return encodeUtf8(clauses);
}

function refusal(why: string): Failure {
  return new Failure("InvalidInput", `The selector ${why}.`, SUBSET);
}
