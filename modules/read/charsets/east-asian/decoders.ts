// The charsets of Chinese, Japanese and Korean, which core/charset/ decodes.
import { native } from "../../../base/core/native";
import type { Charset } from "../../../base/ports";

/** In the order of `Encoding`. */
const NAMES = Object.freeze(["shift_jis", "euc-jp", "gbk", "big5", "euc-kr"]);

const convert =
  native<(tables: Uint8Array, encoding: number, source: Uint8Array, target: Uint8Array, isLast: boolean) => number>(
    "core_charsetConvert",
  );

/** `loadTables` gives the bytes of data/east-asian-charsets.bin. */
export function eastAsianCharset(name: string, loadTables: () => Uint8Array): Charset | undefined {
  const encoding = NAMES.indexOf(name);
  if (encoding < 0) return undefined;
  const tables = loadTables();
  return { extendsAscii: true, convert: (source, target, isLast) => convert(tables, encoding, source, target, isLast) };
}
