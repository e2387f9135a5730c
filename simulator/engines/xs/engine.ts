import { NodeFiles } from "../../../hosts/node/files";
import { Lifetime } from "../bridge/lifetime";
import { encode } from "../bridge/message";
import { bundleScript } from "../bundle";
import type { Engine, EngineOptions } from "../engine";
import { devicePorts } from "../node";
import { bridge } from "./bridge";
import type { AppMethods } from "./guest";
import { installXsnap } from "./install";

/** modules/ on the XS of `@agoric/xsnap`, with the Node host's ports. */
export async function startXsEngine(options: EngineOptions): Promise<Engine> {
  const program = await installXsnap(options.onNotice);
  const script = await bundleScript('import "./simulator/engines/xs/guest";');
  const lifetime = new Lifetime(options);
  const methods: AppMethods = { ...lifetime.methods, config: () => options.app, output: options.onOutput };
  const { launch, send } = bridge(
    program,
    script,
    devicePorts(options),
    methods,
    new NodeFiles(options.device.auditPath),
  );
  await lifetime.start(launch);
  return {
    send: (text) => send(encode([0, "input", Buffer.from(text)])),
    stop: () => lifetime.stop(() => send(encode([0, "stop"]))),
  };
}
