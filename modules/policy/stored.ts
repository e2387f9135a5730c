import { messageOf } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import type { Settings } from "../base/ports";
import { parseList } from "./list";
import type { Pattern } from "./pattern";

export const DEFAULT_NAMESPACE = "app";
export const ALLOWLIST_KEY = "http_allowlist";
export const APP_HOSTS_KEY = "http_app_hosts";
export const BLOCKLIST_KEY = "http_blocklist";
/** "1" lets `web_fetch` read a URL that names code, if the reply is an HTML page. NVS allows 15 characters. */
export const CODE_PAGES_KEY = "fetch_codepages";

/** Parsing takes a fifth of a small call, so a list of up to this many entries is kept. Each takes up to 20 slots. */
const MAX_KEPT_ENTRIES = 8;

export interface ParsedList {
  readonly patterns: readonly Pattern[];
  readonly problems: readonly string[];
}

/** A list in NVS. Its text is read for every request, so that a change needs no restart. */
export class StoredList {
  private kept?: { readonly text: string; readonly list: ParsedList };

  constructor(
    private readonly settings: Settings,
    private readonly namespace: string,
    private readonly key: string,
    private readonly ipv6: boolean,
  ) {}

  /** To save heap, a long list leaves out the entries that `matters` turns down. */
  read(matters?: (pattern: Pattern) => boolean): ParsedList {
    const { key } = this;
    try {
      const text = this.settings.get(this.namespace, key) ?? "";
      if (text === this.kept?.text) return this.kept.list;
      this.kept = undefined;
      let count = 0;
      const keeps = (pattern: Pattern): boolean => ++count <= MAX_KEPT_ENTRIES || !matters || matters(pattern);
      const { patterns, problems } = parseList(text, this.ipv6, keeps);
      const list = { patterns, problems: problems.map((problem) => `${key}: ${problem}`) };
      if (count <= MAX_KEPT_ENTRIES && !problems.length) this.kept = { text, list: deepFreeze(list) };
      return list;
    } catch (error) {
      return { patterns: [], problems: [`${key} cannot be read: ${messageOf(error)}`] };
    }
  }
}
