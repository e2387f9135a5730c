import { Failure } from "../../modules/base/failure";
import { bytesOf } from "./bytes";

const MAX_NAME_CHARS = 15;
const MAX_STRING_BYTES = 4000;
const ENTRY_BYTES = 32;
// 0x6000 bytes are six pages of 126 entries, one of which stays free for compaction.
const DEFAULT_ENTRIES = 5 * 126;

function entriesFor({ type, value }) {
  return type === "string" ? 1 + Math.ceil((bytesOf(value).length + 1) / ENTRY_BYTES) : 1;
}

/** The settings port in memory, with the limits of ESP-IDF's NVS. */
export class MockNvs {
  items = new Map();
  failWrites = false;
  failReads = false;

  constructor(public entries = DEFAULT_ENTRIES) {}

  get(namespace, key) {
    const item = this.items.get(this.locate(namespace, key));
    if (this.failReads) throw new Error("ESP_FAIL");
    if (item && item.type !== "string") throw new Error("ESP_ERR_NVS_TYPE_MISMATCH");
    return item?.value;
  }

  set(namespace, key, value) {
    if (bytesOf(value).length + 1 > MAX_STRING_BYTES) throw new Error("ESP_ERR_NVS_VALUE_TOO_LONG");
    this.setTyped(namespace, key, "string", value);
  }

  /** As another program on the device would write it. */
  setTyped(namespace, key, type, value) {
    const place = this.locate(namespace, key);
    if (this.failWrites) throw new Error("ESP_FAIL");
    const namespaces = new Set([...this.items.keys(), place].map((it) => it.split("\n")[0]));
    // The new value is written before the old one is erased, so both have to fit.
    const used = [...this.items.values(), { type, value }].reduce((sum, it) => sum + entriesFor(it), namespaces.size);
    if (used > this.entries) throw new Failure("NoSpace", "NVS is full.", "Remove a key.");
    this.items.set(place, { type, value });
  }

  remove(namespace, key) {
    if (this.failWrites) throw new Error("ESP_FAIL");
    this.items.delete(this.locate(namespace, key));
  }

  locate(namespace, key) {
    if ([namespace, key].some((name) => !name || name.length > MAX_NAME_CHARS))
      throw new Error("ESP_ERR_NVS_KEY_TOO_LONG");
    return `${namespace}\n${key}`;
  }
}
