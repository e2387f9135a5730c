// Usage: node trim-bytecode.mjs MC_XS_C XS_COMMON_H
// Drops from the linker's output the bytecode of Porthole's preloaded modules that can never run again: their imports,
// their bodies, and the functions that only their bodies called.
//
// The linker of SDK 8.2.3 does that only for a module that is named under `preload`, and such a module then copies a
// closure's code, or a string literal, to RAM each time that it is used. Here the functions stay as they are.
import * as fs from "node:fs";

const MODULE = /XS_MODULE_KIND}, \.value = { \.module = { NULL, (\d+) }/g;
const OUR_KEY = /\.ID = (\d+), [^}]*XS_KEY_X_KIND}, \.value = { \.key = { "(porthole\/[^"]+)"/g;
const SCRIPT = /\(txS1\*\)(gxCode\d+), \d+, (NULL, 0, "([^"]+)")/g;
const ARRAY = /^static const txU1 (gxCode\d+)\[\d+\](?: = {([^}]*)})?;$/gm;
const FUNCTION = /&(gxCode\d+)\[(\d+)\]/g;

const [linked, header] = process.argv.slice(2);
const source = fs.readFileSync(linked, "latin1");
const opcodes = /XS_NO_CODE = 0,[^}]*/.exec(fs.readFileSync(header, "latin1"))[0].match(/XS_\w+/g);

/** The names of the arrays that hold those of our modules which the linker has run. */
function preloadedArrays() {
  const ids = new Set(Array.from(source.matchAll(MODULE), ([, id]) => id));
  const paths = new Set([...source.matchAll(OUR_KEY)].filter(([, id]) => ids.has(id)).map(([, , path]) => path));
  return [...source.matchAll(SCRIPT)].filter(([, , , path]) => paths.has(path)).map(([, name]) => name);
}

/** A function follows an opcode and a length of 1, 2 or 4 bytes. If that reads in two ways, the longer holds both. */
function functionEnd(code, start) {
  const ends = [1, 2, 4]
    .filter((width) => code[start - width - 1] === opcodes.indexOf(`XS_CODE_CODE_ARCHIVE_${width}`))
    .map((width) => start + code.readUIntLE(start - width, width))
    .filter((end) => end <= code.length);
  if (ends.length === 0) throw new Error(`${linked} has a function with no length. Porthole needs SDK 8.2.3's linker.`);
  return Math.max(...ends);
}

/** Keeps the functions at `starts`. Branches are relative, so they can move. One inside another moves with it. */
function trim(code, starts) {
  const kept = [];
  const moved = new Map();
  let keptTo = 0;
  for (const start of starts.sort((a, b) => a - b)) {
    keptTo = Math.max(keptTo, start);
    moved.set(start, kept.length - (keptTo - start));
    for (const end = functionEnd(code, start); keptTo < end; keptTo++) kept.push(code[keptTo]);
  }
  return { kept, moved };
}

const starts = new Map(preloadedArrays().map((name) => [name, []]));
for (const [, name, start] of source.matchAll(FUNCTION)) starts.get(name)?.push(Number(start));

const trimmed = new Map();
for (const [, name, bytes] of source.matchAll(ARRAY)) {
  if (bytes && starts.has(name)) trimmed.set(name, trim(Buffer.from(bytes.split(",").map(Number)), starts.get(name)));
}

const output = source
  .replace(SCRIPT, (text, name, rest) => (trimmed.has(name) ? `NULL, 0, ${rest}` : text))
  .replace(FUNCTION, (text, name, start) =>
    trimmed.has(name) ? `&${name}[${trimmed.get(name).moved.get(Number(start))}]` : text,
  )
  .replace(ARRAY, (text, name, bytes) => {
    if (!trimmed.has(name)) return text;
    const { kept } = trimmed.get(name);
    return kept.length === 0 ? "" : `static const txU1 ${name}[${kept.length}]${bytes ? ` = {${kept}}` : ""};`;
  });

// A build that is stopped here must not leave half a file that make takes to be up to date.
fs.writeFileSync(`${linked}.new`, output, "latin1");
fs.renameSync(`${linked}.new`, linked);
