import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { format } from "prettier";

export const HEADER = "// Written by `npm run tables`. Do not edit.";
/** Characters that an editor would hide, merge with their neighbours or reorder. */
export const INVISIBLE = /[\p{C}\p{M}\p{Z}\u0590-\u08ff\ufb1d-\ufdff]/gu;

/** The value of a Python expression, which may use `given`. */
export function python<Value>(expression: string, given: unknown = null): Value {
  const program = `import html.entities, json, sys; given = json.load(sys.stdin); print(json.dumps(${expression}))`;
  return JSON.parse(execFileSync("python3", ["-c", program], { input: JSON.stringify(given), encoding: "utf8" }));
}

export function literal(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, (character) =>
    character === " " ? character : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

export function writeModule(path: string, declarations: string[]): void {
  void format([HEADER, ...declarations].join("\n\n"), { filepath: path, printWidth: 120 }).then((source) =>
    writeFileSync(path, source),
  );
}
