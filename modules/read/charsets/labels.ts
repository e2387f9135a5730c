import type { Charset, Charsets } from "../../base/ports";
import { character, REPLACEMENT } from "../../base/text/charset";
import { UPPER_HALVES } from "./single-byte-tables";
import { UTF_8, UTF_16BE, UTF_16LE } from "../../base/text/unicode";

/**
 * Each name in the WHATWG Encoding Standard, then its labels that `spellingOf` does not make the same as it.
 * As in browsers, Latin-1 and ASCII mean windows-1252: that is what servers send under those labels.
 */
const LABELS = Object.freeze([
  "utf-8 utf8mb4 unicode11utf8 unicode20utf8",
  "utf-16le utf16 unicode unicodefeff ucs2 iso10646ucs2",
  "utf-16be unicodefffe",
  "windows-1252 iso88591 l1 ascii usascii ansix3.41968 cp819 ibm819 isoir100",
  "iso-8859-2 l2 isoir101",
  "iso-8859-3 l3 isoir109",
  "iso-8859-4 l4 isoir110",
  "iso-8859-5 cyrillic isolcyrillic isoir144",
  "iso-8859-6 arabic isolarabic iso88596e iso88596i asmo708 ecma114 isoir127",
  "iso-8859-7 greek greek8 isolgreek suneugreek ecma118 elot928 isoir126",
  "iso-8859-8 hebrew isolhebrew iso88598e iso88598i visual logical isoir138",
  "iso-8859-10 l6 isoir157",
  "iso-8859-13",
  "iso-8859-14",
  "iso-8859-15 l9",
  "iso-8859-16",
  "windows-874 dos874 iso885911 tis620",
  "windows-1250",
  "windows-1251",
  "windows-1253",
  "windows-1254 iso88599 l5 isoir148",
  "windows-1255",
  "windows-1256",
  "windows-1257",
  "windows-1258",
  "ibm866 866 cp866",
  "koi8-r koi koi8",
  "koi8-u koi8ru",
  "macintosh mac macroman",
  "x-mac-cyrillic macukrainian",
  "shift_jis sjis ms932 cp932 cp31j mskanji",
  "euc-jp eucpkdfmtjapanese",
  "gbk gb18030 gb2312 gb231280 chinese cp936 iso58gb231280 isoir58",
  "big5 big5hkscs cnbig5 cp950",
  "euc-kr korean cp949 ksc5601 ksc56011987 ksc56011989 isoir149",
]);

const DECORATION = /^(cs|x-x-|x-)|:\d{4}$/;

/** `ISO_8859-2:1987` and `iso8859-2` are one label, as are `csISOLatin2` and `l2`, or `x-cp1250` and `windows-1250`. */
function spellingOf(label: string): string {
  const bare = label.replace(DECORATION, "").replaceAll("-", "").replaceAll("_", "");
  return bare
    .replace("windows", "cp")
    .replace("latin", "l")
    .replace(/^isol(?=\d)/, "l");
}

/** The standard's name for a label in lower case. */
export function nameOf(label: string): string | undefined {
  if (label === "utf-8") return label;
  const spelling = spellingOf(label);
  for (const line of LABELS) {
    const name = line.split(" ", 1)[0];
    if (name === label || `${line} `.includes(` ${spelling} `)) return name;
  }
  return LABELS.map((line) => line.split(" ", 1)[0]).find((name) => spellingOf(name) === spelling);
}

/** Stands in for a charset that has no decoder here. */
export const ASCII_ONLY: Charset = Object.freeze({
  extendsAscii: true,
  upperHalf: "\ufffd".repeat(128),
  read: () => character(REPLACEMENT, 1),
});

/** Undefined for a label in lower case that has no decoder here. */
export function charsetLabelled(label: string, more?: Charsets): Charset | undefined {
  const name = nameOf(label);
  if (name === undefined) return undefined;
  if (name === "utf-8") return UTF_8;
  if (name === "utf-16le") return UTF_16LE;
  if (name === "utf-16be") return UTF_16BE;
  const upperHalf = UPPER_HALVES.get(name);
  if (!upperHalf) return more?.(name);
  return { extendsAscii: true, upperHalf, read: (bytes, at) => character(upperHalf.charCodeAt(bytes[at] - 0x80), 1) };
}
