// Writes HTML's named character references, as Python's standard library lists them: `npm run tables`.
import { literal, python, writeModule } from "./generated";

const entities = Object.entries(python<Record<string, string>>("html.entities.html5"));
const byInitial = new Map<string, string>();
for (const [name, characters] of entities) {
  if (name.endsWith(";")) byInitial.set(name[0], `${byInitial.get(name[0]) ?? " "}${name}${characters} `);
}

writeModule("modules/read/markup/entity-table.ts", [
  `/** By a name's first letter: each name, its semicolon and its characters, between spaces. */
  export const ENTITIES: ReadonlyMap<string, string> = Object.freeze(
    new Map([${[...byInitial].map(([initial, entries]) => `["${initial}", ${literal(entries)}]`).join(",")}]));`,
]);
