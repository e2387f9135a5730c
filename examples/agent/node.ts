// `npm run agent`: the agent on a virtual device, with the terminal as its console.
import { Command } from "commander";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { Interrupt } from "../../cli/interrupt";
import { printable } from "../../cli/io";
import { DEFAULT_FOLDER } from "../../simulator/device";
import { type NodeDevice, startDevice } from "../../simulator/start-device";
import { startAgent } from "./agent";
import { startMock } from "./mock";

function show(text: string): void {
  console.log(text.split("\n").map(printable).join("\n"));
}

/** Shows the agent's messages as text, and any other line of the console that says something as it is. */
function showLine(line: string): void {
  const { event, result } = JSON.parse(line);
  if (event?.type === "message") show(event.text);
  else if (event ? event.type !== "ready" : Object.keys(result).length) console.error(line);
}

/** A line of JSON is a command for the console, and any other is a message. */
function asCommand(line: string): string {
  return /^\s*(\{|$)/.test(line) ? line : JSON.stringify({ command: "say", text: line });
}

async function main(options: { device: string; mock?: boolean }): Promise<void> {
  const mock = options.mock ? await startMock(show) : undefined;
  const [input, output] = [new PassThrough(), new PassThrough()];
  const lines = createInterface({ input: output }).on("line", showLine);
  const where = { folder: options.device, ...mock?.where, input, output };
  let device: Pick<NodeDevice, "close"> | undefined;
  startAgent((agentOptions) => (device = startDevice(agentOptions, where)));

  const interrupted = once(new Interrupt(process).signal, "abort");
  if (!mock) createInterface({ input: process.stdin }).on("line", (line) => input.write(`${asCommand(line)}\n`));
  await (mock ? Promise.race([interrupted, mock.chat()]) : interrupted);
  lines.removeAllListeners("line");
  // A token renewal that has been sent must be stored, because the old refresh token may no longer work.
  await device?.close();
}

new Command("npm run agent --")
  .option("--device <dir>", "the virtual device", DEFAULT_FOLDER)
  .option("--mock", "run on a device of its own, against stand-ins on loopback")
  .action(main)
  .parseAsync()
  .then(
    () => process.exit(0),
    (error: Error) => {
      console.error(printable(`error: ${error.message}`));
      process.exit(1);
    },
  );
