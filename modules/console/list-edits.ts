// Adding entries to a stored list and removing them, for the console and for `nvs set`.
// Sets of entries are kept as text, because a chip has no room for long arrays. The loops take no callbacks, because
// parsing an entry needs nearly all of its stack.
import { invalidInput, quote } from "../base/failure";
import { formatPattern } from "../notice/effective";
import { checkSplittable, entriesOf, MAX_LIST_CHARS } from "../policy/list";
import { parsePattern } from "../policy/pattern";

/** What all spellings of an entry have in common, between commas, so that it is never found inside another's. */
function keyOf(entry: string): string {
  try {
    return `,${formatPattern(parsePattern(entry, "subdomains"))},`;
  } catch {
    // No good entry has a space.
    return `, ${entry.length > MAX_LIST_CHARS ? entry : entry.toLowerCase()},`;
  }
}

/** `list` with each entry of `added`, once. The result is for `checkList`. */
export function withEntries(list: string, added: string): string {
  checkSplittable(list);
  let seen = "";
  let joined = "";
  for (const entry of entriesOf(`${list},${added}`)) {
    const key = keyOf(entry);
    if (seen.includes(key)) continue;
    seen += key;
    joined += `${entry},`;
  }
  return joined;
}

/**
 * The text to store for `list` without the entries of `removed`. The rest is not checked, so that a bad list can be
 * mended an entry at a time. An entry that is not there is an error: after a typo, the owner would think that it was gone.
 */
export function withoutEntries(list: string, removed: string, name: string): string {
  let unwanted = "";
  let found = "";
  let kept = "";
  for (const entry of entriesOf(removed)) unwanted += keyOf(entry);
  for (const entry of entriesOf(list)) {
    const key = keyOf(entry);
    if (!unwanted.includes(key)) kept += kept ? `,${entry}` : entry;
    else if (!found.includes(key)) found += key;
  }
  for (const entry of entriesOf(removed)) {
    if (found.includes(keyOf(entry))) continue;
    throw invalidInput(`${quote(entry)} is not an entry of ${name}.`, "Nothing was removed.");
  }
  return kept;
}
