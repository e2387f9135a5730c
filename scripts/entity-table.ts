// Writes HTML's named character references, as Python's standard library lists them: `npm run tables`.
import { writeFileSync } from "node:fs";
import { HEADER, INVISIBLE, python } from "./generated";

const LINE_CHARS = 100;

/** The core decodes text where it lies. `&nGt;` and `&nLt;` would outgrow it, so they are struck through as `&nGtv;` is. */
function fitted(name: string, characters: string): string {
  return Buffer.byteLength(characters) > `&${name};`.length ? characters.replace("\u20d2", "\u0338") : characters;
}

function inC(text: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, "0")}`;
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(INVISIBLE, (character) => [...Buffer.from(character)].map(octal).join(""));
}

const entities = python<Record<string, string>>("html.entities.html5");
const names = Object.keys(entities).flatMap((name) => (name.endsWith(";") ? name.slice(0, -1) : []));
const lines = [" "];
for (const name of names.sort()) {
  if (lines[lines.length - 1].length > LINE_CHARS) lines.push("");
  lines[lines.length - 1] += `${name}${name in entities ? ":" : ";"}${inC(fitted(name, entities[`${name};`]))} `;
}

writeFileSync(
  "core/markup/markup-entity-table.c",
  `${HEADER}
#include "markup-entities.h"

// clang-format off
static const char ENTRIES[] =
${lines.map((line) => `  "${line}"`).join("\n")};
// clang-format on

const Span ENTITY_TABLE = {(const uint8_t *)ENTRIES, sizeof ENTRIES - 1};
`,
);
