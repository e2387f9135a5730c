// `npm run api` writes the API reference, and test/api/report.md, which has the rest of what a release promises to keep.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { createProgram } from "../../cli/cli";
import { CREDENTIAL_KEYS } from "../../modules/credentials/store";
import { DEFAULT_NAMESPACE } from "../../modules/policy/stored";
import { KEY } from "../../nvs/keys";
import { sourcePath } from "../../simulator/engines/sources";
import { runCli } from "../support/cli";
import { scratchFolder } from "../support/loopback";
import { resolveManifest } from "../support/manifests";
import { REFERENCE_PATH, referencePage } from "./reference";

const REPORT_PATH = sourcePath("test/api/report.md");

/** Each manifest that a user may name, and the public modules that it must bring. */
const MANIFESTS = {
  "manifest.json": ["porthole/index", "porthole/moddable/host"],
  "hosts/firmware/manifest.json": [],
  "hosts/moddable/device/manifest.json": ["porthole/device"],
  "hosts/moddable/desktop/esp32.json": [],
  "hosts/moddable/desktop/esp32c3.json": [],
  "hosts/moddable/inflate/manifest.json": [],
  "modules/agent/manifest.json": ["porthole/agent/index"],
  "modules/audit/manifest.json": ["porthole/audit/log"],
  "modules/limits/manifest.json": ["porthole/limits/limits"],
  "modules/credentials/manifest.json": ["porthole/credentials/credentials", "porthole/credentials/command"],
  "modules/groups/cap_files.manifest.json": ["porthole/groups/cap_files"],
  "modules/groups/cap_network.manifest.json": ["porthole/groups/cap_network"],
  "modules/groups/cap_web_fetch.manifest.json": ["porthole/groups/cap_web_fetch"],
  "modules/notice/manifest.json": ["porthole/notice/notice"],
  "modules/providers/manifest.json": ["porthole/providers/index"],
};

const PACKAGE = JSON.parse(readFileSync(sourcePath("package.json"), "utf8"));

const block = (lines, language = "text") => ["```" + language, ...lines, "```"].join("\n");
const indented = (lines) => lines.map((line) => `  ${line}`);

function publicModules() {
  const onChip = Object.entries(MANIFESTS).flatMap(([manifest, specifiers]) => {
    const { modules } = resolveManifest(sourcePath(manifest), "esp32");
    return specifiers.map((specifier) => {
      if (!modules.has(specifier)) throw new Error(`${manifest} no longer gives ${specifier}.`);
      return { specifier, manifest, file: modules.get(specifier) };
    });
  });
  const entry = PACKAGE.exports["."].default.replace(/^\.\/dist\/(.*)\.js$/, "$1.ts");
  return [...onChip, { specifier: PACKAGE.name, file: sourcePath(entry) }];
}

function fieldLines({ properties = {}, required = [] }) {
  return Object.entries(properties).flatMap(([name, field]) => {
    const rules = JSON.stringify(field, (key, value) =>
      ["description", "properties"].includes(key) ? undefined : value,
    );
    return [`${name}${required.includes(name) ? "" : "?"} ${rules}`, ...indented(fieldLines(field.items ?? field))];
  });
}

function optionLine({ flags, mandatory, argChoices, defaultValue }) {
  const fallback = defaultValue !== undefined && `(default ${defaultValue})`;
  return [flags, mandatory && "(required)", argChoices?.join("|"), fallback].filter(Boolean).join(" ");
}

function commandLines(command, path) {
  const operands = command.registeredArguments.map((it) => (it.required ? `<${it.name()}>` : `[${it.name()}]`));
  return [
    [path, ...operands].join(" "),
    ...indented(command.options.map(optionLine).sort()),
    ...command.commands.flatMap((child) => commandLines(child, `${path} ${child.name()}`)),
  ];
}

async function askConsole(command) {
  const { stdout } = await runCli(["console", "--device", scratchFolder()], { stdin: JSON.stringify({ command }) });
  return JSON.parse(stdout).result;
}

/** The text of each page, by its path. */
export async function apiPages() {
  const [{ tools }, { commands }] = [await askConsole("tools"), await askConsole("help")];
  const page = [
    "# API report",
    "What [every release keeps](../../docs/contributing.md#what-has-to-keep-working), besides [the exports](../../docs/api.md).\n" +
      "`npm run api` makes this page from the code, and `npm test` fails when the two differ.",
    "## Package and manifests",
    block([...Object.keys(PACKAGE.exports).map((path) => PACKAGE.name + path.slice(1)), "", ...Object.keys(MANIFESTS)]),
    "## Tools' inputs",
    block(tools.flatMap(({ name, inputSchema }) => [name, ...indented(fieldLines(inputSchema))])),
    "## The command",
    block(Object.keys(PACKAGE.bin).flatMap((name) => commandLines(createProgram(process), name))),
    "## The console's commands",
    block(commands.sort()),
    "## NVS keys",
    block([...Object.values(KEY), ...CREDENTIAL_KEYS].sort().map((key) => `${DEFAULT_NAMESPACE}/${key}`)),
  ];
  const style = { ...(await resolveConfig(REPORT_PATH)), parser: "markdown" };
  return {
    [REPORT_PATH]: await format(page.join("\n\n"), style),
    [REFERENCE_PATH]: await referencePage(publicModules()),
  };
}

if (require.main === module) {
  void apiPages().then((pages) => Object.entries(pages).forEach(([path, text]) => writeFileSync(path, text)));
}
