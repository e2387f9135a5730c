import type { Files, Ports } from "../../../modules/base/ports";
import type { Launch } from "../../xsbug/watch";
import { answerer, type Methods } from "../bridge/calls";
import { PortServer, type Send } from "./port-server";
import { Worker } from "./worker";

/** Runs `script` on xsnap, where its `bridgedPorts()` are `ports` and it may call `methods` too. */
export function bridge(
  program: string,
  script: string,
  ports: Ports,
  methods: Methods = {},
  auditFiles?: Files,
): { launch: Launch; send: Send } {
  let worker: Worker;
  const send: Send = (message) => worker.send(message);
  const server = new PortServer(ports, send, auditFiles);
  const launch: Launch = async (xsbugPort, onFault) => {
    const answer = answerer({ ...server.methods(), ...methods });
    worker = new Worker({ program, xsbugPort, answer, onFault, detached: true });
    worker.evaluate(script);
    return {
      close() {
        worker.close();
        server.close();
      },
    };
  };
  return { launch, send };
}
