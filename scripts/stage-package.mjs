// The package has the device code as JavaScript and declarations, so that `mcconfig` need not run `tsc` once for each file.
// They have to lie where the manifests look, and a folder cannot hold both forms, so they exist only while npm packs.
import * as fs from "node:fs";
import { join } from "node:path";

const FOLDERS = ["modules", "hosts/moddable", "hosts/firmware"];
const SOURCE = /(?<!\.d)\.ts$/;

const sources = FOLDERS.flatMap((folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => SOURCE.test(name))
    .map((name) => join(folder, name)),
);

async function stage() {
  const { default: ts } = await import("typescript");
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  // The target is `mcconfig`'s, so that a git include and the package give the same code.
  const overrides = { noEmit: false, noCheck: true, declaration: true, target: ts.ScriptTarget.ES2025 };
  const { options, fileNames } = ts.getParsedCommandLineOfConfigFile("hosts/tsconfig.json", overrides, host);
  const ambient = fileNames.filter((path) => path.includes("/typings/"));
  const { diagnostics } = ts.createProgram([...sources, ...ambient], options).emit();
  if (diagnostics.length) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  for (const folder of FOLDERS) fs.writeFileSync(join(folder, ".npmignore"), "*.ts\n!*.d.ts\ntsconfig.json\n");
}

function clean() {
  const made = sources.flatMap((path) => [path.replace(SOURCE, ".js"), path.replace(SOURCE, ".d.ts")]);
  for (const path of [...made, ...FOLDERS.map((folder) => join(folder, ".npmignore"))])
    fs.rmSync(path, { force: true });
}

// `prepare` also runs for `npm install` in a checkout, which has to stay as it is. npm sets the second variable in its own
// clone of a git dependency. A packer that does neither ships the TypeScript, which works too, with `tsc`.
const isPacking = ["pack", "publish"].includes(process.env.npm_command) || process.env._PACOTE_NO_PREPARE_;

if (process.argv[2] === "--clean") clean();
else if (isPacking) await stage();
