// The package as a user gets it, made from a copy of the checkout's files as they are.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "./loopback";

const NPM_SETTINGS = {
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** The environment of a user's shell: without what `npm test` adds, but with the user's own npm settings. */
export function userEnv(more = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_local_prefix$/.test(name));
  return { ...Object.fromEntries(own), ...NPM_SETTINGS, ...more };
}

/** Gives the output and exit status. */
export function attempt(cwd, [command, ...args], env = userEnv()) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, env, maxBuffer: 64 << 20 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** Gives stdout, and throws unless the command succeeds. */
export async function run(cwd, words, env?) {
  const { status, stdout, stderr } = await attempt(cwd, words, env);
  if (status !== 0) throw new Error(`${words.join(" ")} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** A git repository with one commit. */
export async function repository() {
  const folder = join(scratchFolder(), "porthole");
  const names = await run(sourcePath("."), ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const name of names.split("\0").filter((name) => name && fs.existsSync(sourcePath(name)))) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.copyFileSync(sourcePath(name), join(folder, name));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"];
  await run(folder, ["git", "init", "--quiet"]);
  await run(folder, ["git", "add", "."]);
  await run(folder, ["git", ...author, "commit", "--quiet", "--no-verify", "--message", "The checkout"]);
  return folder;
}

/** The path of the tarball that `npm pack` makes in `checkout`. */
export async function pack(checkout) {
  const [modules, destination] = [join(checkout, "node_modules"), scratchFolder()];
  fs.symlinkSync(sourcePath("node_modules"), modules);
  await run(checkout, ["npm", "pack", "--pack-destination", destination]).finally(() => fs.unlinkSync(modules));
  return join(destination, fs.readdirSync(destination)[0]);
}

/** Makes `project` a project that has installed `source`. */
export async function install(source, project = scratchFolder(), env?) {
  fs.mkdirSync(project, { recursive: true });
  fs.writeFileSync(join(project, "package.json"), '{ "private": true }');
  await run(project, ["npm", "install", source], env);
  return project;
}

/** The code blocks of a page of the manual that are in `language`, with `server` standing in for example.com. */
export function examples(page, language, server?) {
  const text = fs.readFileSync(sourcePath(`docs/${page}`), "utf8");
  const local = (code) =>
    code.replaceAll("https://example.com/", server.url("/")).replace(/example\.com|en\.wikipedia\.org/g, "127.0.0.1");
  return [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter(([, name]) => name === language)
    .map(([, , code]) => (server ? local(code) : code));
}
