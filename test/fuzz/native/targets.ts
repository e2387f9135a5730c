import { constants, deflateRawSync } from "node:zlib";
import { GRAMMAR_TEXT } from "../../../modules/base/json/grammar";
import { JSON_DOCUMENTS } from "../samples";
import type { NativeTarget } from "./program";

export const TEXTS = ["One plain line of ASCII\r\nand a second\n", "café â€™ 光明网 \ufffd 😀 дом, and ASCII again"];

export const JSON_SCAN: NativeTarget = {
  driver: "json-scan.c",
  source: "hosts/moddable/json/portholeJsonScan.c",
  env: { GRAMMAR: GRAMMAR_TEXT },
  samples: JSON_DOCUMENTS.map((text) => `\x07\x21${text}`),
};

const TAGS = [`a href="x>y" b='"' c = d/e f=>text`, ` \u2003 1 < 2 <p/ =">"> é  光</P\n><!-- --><?x?>\u00a0\n`];

/** A block as the mask makes it. The last secrets hold what looks like escapes. */
export const SECRETS = [
  "Zq7/mK2x9Lp4+Rt&v=",
  "87654321",
  "next line",
  "-_.~!*-_.~",
  "%25a\\u0041&amp;",
  "a<b>c\\\\n\\",
];
export const ECHOES = SECRETS.flatMap((secret) => [
  `{"a":${JSON.stringify(JSON.stringify(secret))},"b":"${encodeURIComponent(secret)}"}\n`,
  ["", "a", "ab"].map((lead) => btoa(lead + secret).replace(/.{7}/, "$&\\n")).join(" "),
  secret.replace(/[^q]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  secret.toUpperCase().replace(/(.)(.)/g, (_, a, b) => `&#${a.charCodeAt(0)};<i>${b}\0`),
]);

export const MASK: NativeTarget = {
  driver: "mask.c",
  source: "hosts/moddable/mask/portholeMask.c",
  env: { SECRETS: `\n${SECRETS.join("\n")}\n` },
  samples: ECHOES,
};

export const INFLATE: NativeTarget = {
  driver: "inflate.c",
  source: "hosts/moddable/inflate/portholeInflate.c",
  libraries: ["-lz"],
  samples: [
    deflateRawSync(TEXTS[0], { level: 0 }),
    deflateRawSync(TEXTS.join().repeat(3), { strategy: constants.Z_FIXED }),
    deflateRawSync(TAGS.join().repeat(500)),
  ].map((stream) => Buffer.concat([Uint8Array.of(7, 3), stream])),
};
