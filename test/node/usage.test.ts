import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { loopbackServer, scratchFolder } from "../support/loopback";

// A command that is given no --device makes one here.
process.chdir(scratchFolder());

/** Every command, found by reading the help of the one above it. */
async function commands(path = []) {
  const { stdout } = await runCli([...path, "--help"]);
  const names = stdout.split("\nCommands:\n")[1]?.match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
  return [path, ...(await Promise.all(names.map((name) => commands([...path, name])))).flat()];
}

async function assertMistake(args, cause) {
  const { status, stdout, stderr } = await runCli(args);
  const label = `porthole ${args.join(" ")}: ${stderr}`;
  assert.equal({ status, stdout }, { status: 2, stdout: "" }, label);
  assert.match(stderr, /^error: [^\0-\x1f]+\n$/, label);
  assert.match(stderr, cause, label);
}

test("every command has --help, on stdout", async () => {
  const all = await commands();
  for (const name of ["call", "tools", "policy", "console", "mcp", "nvs dump", "provision"]) {
    assert.ok(
      all.some((path) => path.join(" ") === name),
      name,
    );
  }
  for (const path of all) {
    const { status, stdout, stderr } = await runCli([...path, "--help"]);
    assert.equal({ status, stderr }, { status: 0, stderr: "" });
    assert.match(stdout, `Usage: ${["porthole", ...path].join(" ")} `);
  }
});

test("--version prints the package's", async () => {
  const { version } = JSON.parse(readFileSync(sourcePath("package.json"), "utf8"));
  assert.equal(await runCli(["--version"]), { status: 0, stdout: `${version}\n`, stderr: "" });
});

test("every command answers an unknown option with one line", async () => {
  for (const path of await commands()) await assertMistake([...path, "--frobnicate"], /option/);
});

test("each usage mistake gets one line that names it, and exit status 2", async () => {
  const mistakes = [
    [[], /missing or unknown command.*call, /],
    [["nvs"], /missing or unknown command.*dump, /],
    [["help", "fetch"], /command/],
    [["cal"], /unknown command 'cal'.*call/],
    [["\x1b[2J\nx"], /unknown command/],
    [["call"], /missing required argument 'tool'/],
    [["call", "http_request"], /'input'/],
    [["call", "http_request", "{}", "extra"], /too many arguments/],
    [["call", "http_request", "@absent.json"], /absent\.json.*no such file/],
    [["tools", "--format", "cohere"], /openai, openai-responses, anthropic, gemini, mcp/],
    [["policy", "--check"], /argument missing/],
    [["provision"], /--port/],
    [["nvs", "dump"], /'image'/],
  ];
  const ofDevice = [
    [["--engine", "v8"], /node, xs, moddable/],
    [["--allow", "exa*mple.test"], /exa\*mple\.test/],
    [["--resolve", "a.test"], /example\.com=127\.0\.0\.1/],
    [["--flash-size", "big"], /number of bytes/],
    [["--policy", "absent.json"], /absent\.json/],
    [["--policy", sourcePath("LICENSE")], /not JSON/],
    [["--policy", sourcePath("package.json")], /policy file/],
    [["--ca", sourcePath("LICENSE")], /PEM/],
  ];
  for (const [args, cause] of mistakes) await assertMistake(args, cause);
  for (const command of [["call", "http_request", "{}"], ["tools"], ["policy"], ["console"], ["mcp"]]) {
    for (const [args, cause] of ofDevice) await assertMistake([...command, ...args], cause);
  }
});

test("with NO_COLOR, nothing that a terminal is sent has colour", async () => {
  const server = await loopbackServer(() => reply("\x1b[31mred", { "Content-Type": "text/plain" }));
  const call = ["call", "http_request", JSON.stringify({ url: server.url() }), "--allow", "127.0.0.1", "--verbose"];
  for (const args of [["--help"], ["cal"], ["policy"], ["tools"], call]) {
    const { stdout, stderr } = await runCli(args, { isTTY: true, env: { NO_COLOR: "1" } });
    assert.ok(stdout + stderr);
    assert.not.match(stdout + stderr, /\x1b\[[\d;]*m/);
  }
  server.close();
});

test.run();
