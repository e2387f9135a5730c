// `npm run agent`: the agent on the simulator's virtual device, whose NVS image holds the lists of hosts and the key.
import { Command } from "commander";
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
  const context = { onStep: (step: string) => console.error(printable(step)) };
  try {
    await runAgent(porthole, prompt, { endpoint, model, context, onText });
    console.log();
  } finally {
    await porthole.close();
    device.close();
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
    console.error(printable(`error: ${error.message}`));
    process.exitCode = 1;
  });
