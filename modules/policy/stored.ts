import { messageOf } from "../capability/failure";
import type { Settings } from "../ports";
import { parseList } from "./list";
import type { Pattern } from "./pattern";

export const DEFAULT_NAMESPACE = "app";
export const ALLOWLIST_KEY = "http_allowlist";
export const BLOCKLIST_KEY = "http_blocklist";
/** "1" lets `web_fetch` read a URL that names code, if the reply is an HTML page. NVS allows 15 characters. */
export const CODE_PAGES_KEY = "fetch_codepages";

/** Read for every request, so that a change needs no restart and an idle device holds no copy. */
export function readStoredList(
  settings: Settings,
  namespace: string,
  key: string,
  ipv6: boolean,
  keeps?: (pattern: Pattern) => boolean,
): { patterns: Pattern[]; problems: string[] } {
  try {
    const { patterns, problems } = parseList(settings.get(namespace, key) ?? "", ipv6, keeps);
    return { patterns, problems: problems.map((problem) => `${key}: ${problem}`) };
  } catch (error) {
    return { patterns: [], problems: [`${key} cannot be read: ${messageOf(error)}`] };
  }
}
