// Runs the scenario that host.test.ts has left in the settings, and traces what it gives as one line of JSON.
import { createPorts } from "porthole/moddable/host";
import * as scenarios from "scenarios";

const { name, input } = JSON.parse(createPorts().settings.get("test", "scenario"));
Promise.resolve()
  .then(() => scenarios[name](input))
  .catch((error) => ({ threw: error.code ?? String(error) }))
  .then((result) => trace(`=${JSON.stringify(result)}\n`));
