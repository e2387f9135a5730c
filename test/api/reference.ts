// docs/api.md: each public module's exports, with their doc comments.
import { sourcePath } from "../../simulator/engines/sources";

export const REFERENCE_PATH = sourcePath("docs/api.md");

const isValue = (text) => /^(class|const|function) /m.test(text);

/** `modules` begins with Node's entry point. `documented` has each name's declaration. */
export function referencePage([node, ...onChip], documented) {
  const elsewhere = new Set(onChip.flatMap(({ names }) => names));
  const own = { ...node, names: node.names.filter((name) => !elsewhere.has(name)) };
  const sections = [...onChip, own].flatMap(({ specifier, manifest, names }) => {
    const ordered = [true, false].flatMap((wanted) => names.filter((it) => isValue(documented.get(it)) === wanted));
    const inNode = names.filter((name) => node.names.includes(name));
    const onNode = inNode.length === names.length ? "all of these" : inNode.map((it) => `\`${it}\``).join(", ");
    return [
      `## \`${specifier}\``,
      manifest
        ? `Include \`${manifest}\`.${inNode.length ? ` On Node, \`${node.specifier}\` has ${onNode}.` : ""}`
        : "What Node has besides.",
      ...ordered.map((name) => `### ${name}\n\n\`\`\`ts\n${documented.get(name)}\n\`\`\``),
    ];
  });
  return ["# API reference", "`npm run api` makes this page from the source.", ...sections].join("\n\n");
}
