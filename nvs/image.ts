import { quote } from "../modules/base/failure";
import { DEFAULT_IMAGE_BYTES, MAX_ITEM_BYTES, MAX_NAME_BYTES, Version } from "./format";
import { textOf, Value } from "./value";

export interface Item {
  readonly namespace: string;
  readonly key: string;
  readonly value: Value;
}

/** A namespace takes an entry of its own, and exists even when it has no keys. */
export interface Declaration {
  readonly namespace: string;
}

/** What a partition holds, in the order in which it is stored. */
export class NvsImage {
  private readonly stored = new Map<string, Item | Declaration>();

  constructor(
    public size = DEFAULT_IMAGE_BYTES,
    readonly version: Version = 2,
  ) {}

  records(): (Item | Declaration)[] {
    return [...this.stored.values()];
  }

  namespaces(): string[] {
    return this.records().flatMap((record) => ("key" in record ? [] : record.namespace));
  }

  /** The keys of one namespace, or of all. */
  items(namespace?: string): Item[] {
    const all = this.records().filter((record): record is Item => "key" in record);
    return all.filter((item) => namespace === undefined || item.namespace === namespace);
  }

  holds({ namespace, key, value }: Item): boolean {
    const own = this.get(namespace, key);
    return own?.type === value.type && own.bytes.equals(value.bytes);
  }

  get(namespace: string, key: string): Value | undefined {
    return (this.stored.get(idOf(namespace, key)) as Item | undefined)?.value;
  }

  /** Throws if the key holds anything but text. */
  getText(namespace: string, key: string): string | undefined {
    const value = this.get(namespace, key);
    if (!value) return undefined;
    const text = textOf(value);
    if (text !== undefined) return text;
    const found = value.type === "string" ? "bytes that are not text" : `a value of type ${value.type}`;
    throw new Error(`${quote(`${namespace}/${key}`)} holds ${found}, where a string is needed.`);
  }

  declare(namespace: string): void {
    checkName("namespace", namespace);
    this.stored.set(namespace, { namespace });
  }

  set(namespace: string, key: string, value: Value): void {
    checkName("key", key);
    if (value.type === "string" && value.bytes.length >= MAX_ITEM_BYTES) {
      throw new Error(`${quote(key)} is ${value.bytes.length} bytes; an NVS string holds ${MAX_ITEM_BYTES - 1}.`);
    }
    this.declare(namespace);
    this.stored.set(idOf(namespace, key), { namespace, key, value });
  }

  /** False if the key was not there. */
  remove(namespace: string, key: string): boolean {
    return this.stored.delete(idOf(namespace, key));
  }

  /** Takes every key of `other`, and keeps the rest of its own. */
  merge(other: NvsImage): this {
    for (const [id, record] of other.stored) this.stored.set(id, record);
    return this;
  }

  copy(): NvsImage {
    return new NvsImage(this.size, this.version).merge(this);
  }

  sameKeys(other: NvsImage): boolean {
    return this.items().length === other.items().length && this.items().every((item) => other.holds(item));
  }
}

function idOf(namespace: string, key: string): string {
  return `${namespace}\0${key}`;
}

export function checkName(kind: "namespace" | "key", name: string): void {
  if (name === "" || name.includes("\0") || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new Error(`${quote(name)} cannot be an NVS ${kind}: a name has 1 to ${MAX_NAME_BYTES} bytes.`);
  }
}
