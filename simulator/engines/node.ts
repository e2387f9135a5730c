import type { Ports } from "../../modules/base/ports";
import { App } from "../app";
import { type Engine, type EngineOptions, RENEWING } from "./engine";

/** The Node host on a virtual device. */
export function devicePorts({ device, app, addresses, roots }: EngineOptions): Ports {
  return device.createPorts({ addresses, roots, namespace: app.namespace });
}

export async function startNodeEngine(options: EngineOptions): Promise<Engine> {
  const ports = devicePorts(options);
  // The registry's own queue decides who waits, so that waiting counts against a call's deadline.
  const app = new App(ports, options.app, { write: options.onOutput, callsAtOnce: Infinity });
  return {
    send: (text) => app.receive(Buffer.from(text)),
    async stop() {
      await app.stop(() => options.onNotice(RENEWING));
      // Cancelled calls release their files as their promises settle.
      await new Promise(setImmediate);
    },
  };
}
