// The script that `--engine xs` runs: the simulator's app on bridged ports.
import { App, type AppConfig } from "../../app";
import { caller } from "../bridge/calls";
import type { LifetimeMethods } from "../bridge/lifetime";
import { packError } from "../bridge/message";
import { bridgedFiles, bridgedPorts, subscribe } from "./guest-ports";

declare function issueCommand(request: ArrayBufferLike): ArrayBuffer;

export type AppMethods = LifetimeMethods & { config(): AppConfig; output(text: string): void };

const call = caller<AppMethods>(issueCommand);

try {
  const write = (text: string): void => call("output", text);
  const ports = { ...bridgedPorts(), auditFiles: bridgedFiles("audit") };
  const app = new App(ports, call("config"), { write, callsAtOnce: Infinity });
  // Handle 0 is no port's: it is the engine's own.
  subscribe(0, (event, bytes) => {
    if (event === "input") return app.receive(bytes);
    // Cancelled calls release their files as their promises settle.
    void app.stop(() => call("renewing")).then(() => setImmediate(() => call("stopped")));
  });
  call("started");
} catch (error) {
  call("started", packError(error));
}
