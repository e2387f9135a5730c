// `npm run agent`: the agent on the simulator's virtual device, whose NVS image holds the lists of hosts and the key.
import { Command } from "commander";
import { once } from "node:events";
import { Interrupt, Interrupted } from "../../cli/interrupt";
import { printable } from "../../cli/io";
import { createNodePorts, Porthole, registerHttpRequestGroup, useCredentials } from "../../hosts/node/index";
import { VirtualDevice } from "../../simulator/device";
import { runAgent } from "./agent";

interface Options {
  endpoint: string;
  model: string;
  device: string;
}

async function main(prompt: string, { endpoint, model, device: folder }: Options): Promise<void> {
  const device = new VirtualDevice(folder);
  const ports = createNodePorts({
    settings: device.settings,
    filesRoot: device.flashPath,
    flashBytes: device.flashBytes,
  });
  const porthole = new Porthole({ ports });
  registerHttpRequestGroup(porthole);
  useCredentials(porthole);
  const onText = (text: string) => process.stdout.write(text.split("\n").map(printable).join("\n"));
  const interrupt = new Interrupt(process);
  const { signal } = interrupt;
  const interrupted = once(signal, "abort").then(() => signal.throwIfAborted());
  const context = { signal, onStep: (step: string) => console.error(printable(step)) };
  try {
    await Promise.race([runAgent(porthole, prompt, { endpoint, model, context, onText }), interrupted]);
    console.log();
  } finally {
    // A token renewal that has been sent must be stored, because the old refresh token may no longer work.
    await porthole.close();
    device.close();
    interrupt.close();
  }
}

new Command("npm run agent --")
  .argument("<prompt>")
  .requiredOption("--endpoint <url>", "an OpenAI-compatible chat completions URL")
  .requiredOption("--model <name>")
  .option("--device <dir>", "the virtual device", ".porthole")
  .action(main)
  .parseAsync()
  .catch((error: Error) => {
    // The agent may be waiting to try again, and its timer would keep the process alive.
    if (error instanceof Interrupted) process.exit(1);
    console.error(printable(`error: ${error.message}`));
    process.exitCode = 1;
  });
