// The agent as a Moddable app. The allowlist and the key are in NVS; the rest is `config` in manifest.json.
import config from "mc/config";
import { useCredentials } from "porthole/credentials/credentials";
import { Porthole, registerHttpRequestGroup } from "porthole/index";
import { createPorts } from "porthole/moddable/host";
import { runAgent } from "./agent";

export default async function main(): Promise<void> {
  const { endpoint, model, prompt } = config as Record<string, string>;
  const porthole = new Porthole({ ports: createPorts() });
  registerHttpRequestGroup(porthole);
  useCredentials(porthole);
  try {
    trace(`answer: ${await runAgent(porthole, prompt, { endpoint, model })}\n`);
  } catch (error) {
    trace(`error: ${(error as Error).message}\n`);
  }
}
