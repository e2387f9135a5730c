// `npm run docs:tools` writes docs/tools.md from the schemas of the simulator's tools.
import { writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { anthropic, gemini, mcp, openai, openaiResponses } from "../../modules/providers/index";
import { App } from "../../simulator/app";
import { sourcePath } from "../../simulator/engines/sources";
import { fakeHost } from "./fake-host";

export const REFERENCE_PATH = sourcePath("docs/tools.md");

const ENTRIES = {
  "OpenAI chat": (tool) => openai.shape.list([tool])[0],
  "OpenAI responses": (tool) => openaiResponses.shape.list([tool])[0],
  Anthropic: (tool) => anthropic.shape.list([tool])[0],
  Gemini: (tool) => gemini.shape.list([tool])[0].functionDeclarations[0],
  MCP: (tool) => mcp.shape.list([tool])[0],
};

const INTRODUCTION = `Use this page to look up a tool's inputs. Each section has the description and the fields that a model is given. To
print the same as JSON, in the format of a model's API, run a command such as \`porthole tools --format anthropic\`.
Other pages show examples and results for [\`http_request\` and the probes](http-request.md),
[\`web_fetch\`](web-fetch.md), and [\`download\` and the file tools](files.md).

An app registers tools in groups. Every tool that it offers makes each request to the model longer. The table gives
each tool's group, and the bytes that it adds to a request in each API's format, as compact JSON in UTF-8.`;

const GENERATED =
  "`npm run docs:tools` makes this page from the tools' schemas, and `npm test` fails if it is out of date.";

const code = (value) => `\`${value}\``;
const escaped = (text = "") => text.replace(/[\\*<[\]]/g, "\\$&");

function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function typeOf({ type, enum: choices, minimum, maximum, items, maxItems, additionalProperties }) {
  if (choices) return choices.map(code).join(", ");
  if (items) return `array of ${maxItems ? `up to ${maxItems}: ` : ""}${typeOf(items)}`;
  if (additionalProperties) return `object of ${typeOf(additionalProperties)}`;
  return type + (minimum === undefined ? "" : ` from ${minimum}`) + (maximum === undefined ? "" : ` to ${maximum}`);
}

function fieldRows({ properties = {}, required = [] }, prefix = "") {
  return Object.entries(properties).flatMap(([name, field]) => {
    const fallback = required.includes(name) ? "required" : field.default === undefined ? "" : code(field.default);
    const row = [code(prefix + name), typeOf(field), fallback, escaped(field.description)];
    return [row, ...fieldRows(field.items ?? field, `${prefix}${name}${field.items ? "[]" : ""}.`)];
  });
}

function section({ name, description, inputSchema }) {
  const rows = fieldRows(inputSchema);
  const fields = rows.length ? table(["Field", "Type", "Default", "Description"], rows) : "It takes no input.";
  return [`## ${code(name)}`, escaped(description), fields].join("\n\n");
}

/** The simulator's registry, with every group shown. */
export function fullRegistry() {
  const { registry } = new App(fakeHost().ports, {}, { write() {} }).porthole;
  for (const { name } of registry.groups()) registry.setVisible(name, true);
  return registry;
}

export async function toolReference() {
  const registry = fullRegistry();
  const groups = registry.groups();
  const tools = registry.tools();
  const sizes = tools.map((tool) => [
    `[${code(tool.name)}](#${tool.name})`,
    code(groups.find((group) => group.tools.includes(tool.name)).name),
    ...Object.values(ENTRIES).map((entry) => Buffer.byteLength(JSON.stringify(entry(tool)))),
  ]);
  const page = [
    "# Tools",
    INTRODUCTION,
    table(["Tool", "Group", ...Object.keys(ENTRIES)], sizes),
    GENERATED,
    ...tools.map(section),
  ];
  return format(page.join("\n\n"), { ...(await resolveConfig(REFERENCE_PATH)), parser: "markdown" });
}

if (require.main === module) void toolReference().then((page) => writeFileSync(REFERENCE_PATH, page));
