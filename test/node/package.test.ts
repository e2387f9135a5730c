// The package as a user gets it, outside the checkout and with no compiler, and the manual's examples on it.
import * as fs from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { reply, textOf } from "../support/bytes";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { attempt, examples, install, pack, repository, run, userEnv } from "../support/package";
import { calling, streamed } from "../support/scripted-llm";

const GREETING = "hello from loopback";
const PORTHOLE = "node_modules/.bin/porthole";
const TSC = [process.execPath, require.resolve("typescript/bin/tsc")];
/** What `git submodule`, a shell script, calls. */
const GIT_HELPERS = ["basename", "sed", "uname"];
/** Reads the page, and then answers if it has been given the page. */
function model({ body }) {
  const { role, content } = JSON.parse(textOf(body)).messages.at(-1);
  return streamed(
    role === "tool" ? { content: content.includes(GREETING) ? "It greets." : content } : calling({ url: server.url() }),
  );
}
const PAGES = {
  "/v1/chat/completions": model,
  "/events": () => reply("event: news\ndata: one\n\n", { "Content-Type": "text/event-stream" }),
};
let server;
let checkout;
let project;
let env;

/** A PATH that has these programs and no other. */
function pathWith(...names) {
  const folder = scratchFolder();
  for (const name of names) {
    const candidates = process.env.PATH.split(delimiter).map((it) => join(it, name));
    fs.symlinkSync(candidates.find(fs.existsSync), join(folder, name));
  }
  return folder;
}

const installed = (path = "") => join(project, "node_modules/xs-porthole", path);
const filesUnder = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const call = (...more) => [PORTHOLE, "call", "http_request", JSON.stringify({ url: server.url() }), ...more];

// Not a hook, whose error uvu would swallow.
test("the tarball of npm pack installs", async () => {
  server = await loopbackServer(
    (request) => PAGES[request.target]?.(request) ?? reply(request.method === "HEAD" ? "" : GREETING),
  );
  env = userEnv({
    PATH: pathWith("node", "npm", "npx", "git", "sh", ...GIT_HELPERS),
    PORTHOLE_CACHE: scratchFolder(),
    MODDABLE: "",
  });
  checkout = await repository();
  project = await install(await pack(checkout), undefined, env);
  assert.match(await run(project, [PORTHOLE, "--version"], env), /^\d+\.\d+\.\d+\n$/);
  assert.not.ok(fs.existsSync(installed("test")));
  assert.is(await run(checkout, ["git", "status", "--porcelain"], env), "");
});
test.after(() => server.close());

test("a git URL installs the same files, and its command works", async () => {
  const other = await install(`git+file://${checkout}`, undefined, env);
  assert.equal(filesUnder(join(other, "node_modules/xs-porthole")), filesUnder(installed()));
  assert.is(JSON.parse(await run(other, call("--allow", "127.0.0.1"), env)).body, GREETING);
});

test("the manual's commands do what it says", async () => {
  const [commands, conversation] = examples("getting-started.md", "sh", server);
  assert.match(
    await run(project, ["sh", "-ec", commands], env),
    new RegExp(`"${GREETING}"[^]*saved_path[^]*\nallowed`),
  );
  assert.is(fs.readFileSync(join(project, ".porthole/flash/page.html"), "utf8"), GREETING);
  const replies = (await run(project, ["sh", "-ec", conversation], env)).trim().split("\n").map(JSON.parse);
  assert.equal(
    replies.map(({ result }) => result.code ?? result.status),
    [undefined, undefined, 200, 200],
  );
});

test("the manual's Node program type-checks with no other typings installed, and runs", async () => {
  const misuse = 'import { Porthole } from "xs-porthole";\n// @ts-expect-error\nnew Porthole({});\n';
  fs.writeFileSync(join(project, "main.mts"), examples("app.md", "ts", server)[0]);
  fs.writeFileSync(join(project, "misuse.cts"), misuse);
  await run(project, [...TSC, "--strict", "--module", "node16", "--target", "es2022", "main.mts", "misuse.cts"], env);
  assert.is(await run(project, ["node", "main.mjs"], env), `${GREETING}\n`);
});

test("the manual's device runs on Node, with its console on stdin and stdout", async () => {
  fs.writeFileSync(join(project, "device.mjs"), examples("app.md", "ts")[1]);
  const output = await run(project, ["sh", "-c", `echo '{"command": "settings"}' | node device.mjs`], env);
  assert.is(output, '{"event":{"type":"ready"}}\n{"result":{"settings":{"url":null}}}\n');
});

test("the programs of the pages for apps type-check, and do what they say", async () => {
  const pages = {
    "writing-a-tool": "{ days: 1, bytes: 19 }\n",
    "talking-to-a-model": "It\n greets.\n",
    fetch: "200 19\nnews one\n",
  };
  const names = Object.keys(pages).map((page) => `${page}.mts`);
  for (const page in pages) fs.writeFileSync(join(project, `${page}.mts`), examples(`${page}.md`, "ts", server)[0]);
  await run(project, [...TSC, "--strict", "--module", "node16", "--target", "es2022", ...names], env);
  for (const [page, output] of Object.entries(pages))
    assert.is(await run(project, ["node", `${page}.mjs`], env), output);
});

test("with tsconfig.app.json, an app's imports resolve, and inputs and results have their types", async () => {
  const app = join(project, "app");
  fs.mkdirSync(app);
  fs.writeFileSync(join(app, "tsconfig.json"), examples("app.md", "jsonc")[0]);
  fs.copyFileSync(installed("examples/agent/agent.ts"), join(app, "agent.ts"));
  fs.copyFileSync(sourcePath("test/support/typed-app.ts"), join(app, "main.ts"));
  assert.is(await run(app, [...TSC, "--project", "."], env), "");
});

test("the README's demo, command and program do what it says", async () => {
  const demo = await run(sourcePath("."), ["npm", "start"], env);
  assert.match(
    demo,
    /"celsius[^]*evil\.test is not[^]*tracker\.test is not[^]*"next_offset":24[^]*"saved_bytes":160000/,
  );
  const command = examples("../README.md", "sh", server)[1].replace("npm run build", "");
  assert.is(JSON.parse(await run(project, ["sh", "-ec", command], env)).body, GREETING);
  // test/sdk runs the manual's program in the Moddable simulator, and the README's is the same one.
  const [program] = examples("app.md", "js");
  for (const line of examples("../README.md", "ts")[0].split("\n"))
    assert.match(program, line.replace(/^\/\/.*|^$/, " "));
});

test("the manual's MCP configuration starts the server", async () => {
  const [text] = examples("simulator.md", "json");
  const { command, args } = JSON.parse(text.replaceAll("/path/to/project", project)).mcpServers.porthole;
  const script = `echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' | "$@"`;
  assert.equal(JSON.parse(await run("/", ["sh", "-c", script, "sh", command, ...args], env)).result, {});
});

test("the entry point has these names, loads no dependency of the command, and hides the rest", async () => {
  const script = `console.log(JSON.stringify([Object.keys(require("xs-porthole")).sort(), Object.keys(require.cache)]))`;
  const [names, loaded] = JSON.parse(await run(project, ["node", "-e", script], env));
  const expected = `Failure History Porthole anthropic chooseModel clearTemporaryFiles createNodePorts defineTool gemini mcp memorySettings nvsSettings
    openai openaiResponses plainTools policyNotice postJson registerFilesGroup registerHttpRequestGroup
    registerNetworkGroup registerWebFetchGroup serverSentEvents useAuditLog useCredentials useLimits withNotice`;
  assert.equal(names, expected.split(/\s+/));
  assert.not.match(loaded.join(), /modelcontextprotocol|esbuild|commander/);
  const inner = await attempt(project, ["node", "-e", 'require("xs-porthole/dist/modules/porthole")'], env);
  assert.match(inner.stderr, "ERR_PACKAGE_PATH_NOT_EXPORTED");
});

test("nvsSettings shares an image with the command", async () => {
  const script = `require("xs-porthole").nvsSettings("new.bin").set("app", "http_allowlist", "a.test")`;
  await run(project, ["node", "-e", script], env);
  assert.match(await run(project, [PORTHOLE, "nvs", "dump", "new.bin"], env), /http_allowlist.*a\.test/);
});

test("every file that a manifest or an engine builds from is in the package", () => {
  const sources = ["manifest.json", "core", "modules", "hosts", "simulator", "examples/agent"].flatMap((path) =>
    path.endsWith(".json") ? path : filesUnder(join(checkout, path)).map((name) => join(path, name)),
  );
  const isDeviceCode = (path) => /^(modules|hosts.(moddable|firmware))\b.*(?<!\.d)\.ts$/.test(path);
  const missing = sources
    .flatMap((path) => (isDeviceCode(path) ? [".js", ".d.ts"].map((ending) => path.slice(0, -3) + ending) : path))
    .filter((path) => !/tsconfig\.json$|agent.(mock|node)\.ts$/.test(path) && !fs.existsSync(installed(path)));
  assert.equal(missing, []);
  assert.equal(
    sources.filter(isDeviceCode).filter((path) => fs.existsSync(installed(path))),
    [],
  );
  for (const manifest of sources.filter((path) => path.endsWith("manifest.json"))) {
    for (const [, path] of fs.readFileSync(installed(manifest), "utf8").matchAll(/"(\.\.?\/[^"]*)"/g)) {
      const target = join(dirname(installed(manifest)), path);
      const stem = relative(dirname(target), target).replace("*", "");
      assert.ok(
        fs.readdirSync(dirname(target)).some((name) => name.startsWith(stem)),
        `${manifest}: ${path}`,
      );
    }
  }
});

test("the other engines say in a line what they need", async () => {
  const needs = { xs: /^error: .*no cc or make.*\n$/, moddable: /^error: MODDABLE is not set.*\n$/ };
  for (const [engine, need] of Object.entries(needs)) {
    const { status, stderr } = await attempt(project, call("--engine", engine), env);
    assert.is(status, 1);
    assert.match(stderr, need, stderr);
  }
});

test("each run-time dependency is loaded by the build, and the lockfiles name no registry", () => {
  const code = filesUnder(installed("dist"))
    .filter((name) => name.endsWith(".js"))
    .map((name) => fs.readFileSync(installed(`dist/${name}`), "utf8"));
  const required = code.join().match(/(?<=[^.]require\(")(?!node:)(@[\w-]+\/)?\w[\w-]*/g);
  const { dependencies } = JSON.parse(fs.readFileSync(installed("package.json"), "utf8"));
  assert.equal([...new Set(required)].sort(), Object.keys(dependencies).sort());
  for (const lockfile of ["package-lock.json", "simulator/engines/xs/xsnap/package-lock.json"]) {
    assert.not.match(fs.readFileSync(sourcePath(lockfile), "utf8"), '"resolved"');
  }
});

test.run();
