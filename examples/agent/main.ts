// The agent as a Moddable app. The allowlist, the app's hosts and the key are in NVS; the rest is `config` in manifest.json.
import config from "mc/config";
import { useCredentials } from "porthole/credentials/credentials";
import { Porthole, registerHttpRequestGroup } from "porthole/index";
import { createPorts } from "porthole/moddable/host";
import { runAgent } from "./agent";

export default function main(): void {
  const { endpoint, model, prompt, everySeconds } = config as Record<string, string>;
  const porthole = new Porthole({ ports: createPorts() });
  registerHttpRequestGroup(porthole);
  useCredentials(porthole);

  function turn(): void {
    trace("answer: ");
    runAgent(porthole, prompt, { endpoint, model, onText: (text) => trace(text) })
      .then(
        () => trace("\n"),
        (error: Error) => trace(`\nerror: ${error.message}\n`),
      )
      .then(() => Number(everySeconds) > 0 && porthole.ports.startTimer(Number(everySeconds) * 1000, turn));
  }
  turn();
}
