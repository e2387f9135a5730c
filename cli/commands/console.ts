import type { Command } from "commander";
import { createInterface } from "node:readline";
import type { Session } from "../../simulator/session";
import { type Io, printJson } from "../io";
import { objectIn } from "../port/lines";
import { Reporter } from "../reporter";
import { warnOfStoredProblems } from "./call";
import { addDeviceOptions, ask, type DeviceOptions, withDevice } from "./device-options";

/** The device queues no more calls than this, so a longer script waits here for replies. */
const MAX_UNANSWERED = 8;
const GREETING = "Type help, TOOL URL, TOOL {json}, COMMAND KEY VALUE or a JSON line. Ctrl-C cancels; Ctrl-D leaves.";

/** Only the keys that take a number, or true or false, get one. Any other value is text, even a host named `true`. */
function valueOf(key: string, text: string): unknown {
  if ((key === "call" || key === "from") && /^\d+$/.test(text)) return Number(text);
  if ((key === "confirm" || key === "sync") && /^(true|false)$/.test(text)) return text === "true";
  // Any other key with no value is left for the device to refuse: `allowlist set` must not clear the list.
  return text || (key === "sync" ? true : null);
}

/** The JSON line that a short form stands for. Any other line is left as it is, for the device to judge. */
function expand(line: string, tools: string[]): string {
  const [, name, rest] = /^([a-z_]+)(?:\s+|$)(.*)/s.exec(line) ?? [];
  if (!name) return line;
  if (tools.includes(name))
    return JSON.stringify({ tool: name, input: !rest || rest[0] === "{" ? rest : { url: rest } });
  const [, key, value] = /^(\S*)\s*(.*)/s.exec(rest) as string[];
  return JSON.stringify({ command: name, ...(objectIn(rest) ?? (key && { [key]: valueOf(key, value) })) });
}

async function converse(session: Session, verbose: boolean, io: Io, signal: AbortSignal): Promise<void> {
  await warnOfStoredProblems(session, io);
  const tools = (await ask<{ tools: { name: string }[] }>(session, { command: "tools" })).tools.map((it) => it.name);
  signal.throwIfAborted();
  const terminal = !!(io.stdin.isTTY && io.stdout.isTTY);
  const lines = createInterface({ input: io.stdin, output: terminal ? io.stdout : undefined, terminal });
  const reporter = new Reporter(io);
  let prompting = terminal;
  let unanswered = 0;
  let crash: Error | undefined;
  let wake = (): void => {};

  const sendLine = session.attach({
    onMessage(message) {
      if (verbose && message.event?.type === "step") reporter.show(message.event);
      else printJson(io, message, terminal && message.result ? 2 : 0);
      if (!message.result) return;
      if (--unanswered === 0 && prompting) lines.prompt(true);
      wake();
    },
    onStop,
  });
  signal.addEventListener("abort", () => onStop(signal.reason));
  function onStop(error: Error): void {
    crash = error;
    lines.close();
    wake();
  }
  function send(line: string): void {
    unanswered++;
    sendLine(line);
  }
  async function untilUnanswered(most: number): Promise<void> {
    while (unanswered > most && !crash) await new Promise<void>((resolve) => (wake = resolve));
    if (crash) throw crash;
  }

  lines.on("close", () => (prompting = false));
  lines.on("SIGINT", () => (unanswered ? send('{"command":"cancel"}') : lines.close()));
  if (terminal) io.stderr.write(`${GREETING}\n`);
  if (prompting) lines.prompt();
  for await (const text of lines) {
    const line = expand(text.trim(), tools);
    const request = objectIn(line);
    await untilUnanswered(request?.command === "cancel" ? 2 * MAX_UNANSWERED : MAX_UNANSWERED - 1);
    if (line) send(verbose && request?.tool ? `${line.slice(0, -1)},"steps":true}` : line);
    else if (prompting) lines.prompt();
    // The lines after these are for the device that starts next.
    if (request?.command === "restart" || request?.command === "reset") await untilUnanswered(0);
  }
  await untilUnanswered(0);
}

export function addConsoleCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("console"))
    .description("talk to the console of the virtual device or a board")
    .option("--verbose", "show each step of each call on stderr")
    .action((options: DeviceOptions & { verbose?: true }) =>
      withDevice({ ...options, staysOn: true }, io, (session, signal) =>
        converse(session, !!options.verbose, io, signal),
      ),
    );
}
