import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { GO, type MachineEvent, MachineReader } from "./protocol";

export const LOOPBACK = "127.0.0.1";

export interface Listener {
  readonly port: number;
  close(): void;
}

/**
 * Stands in for xsbug on a free loopback port, and never leaves a machine stopped.
 * With `mirrorPort`, the xsbug that listens there is shown all that the machines send.
 */
export async function listen(onEvent: (event: MachineEvent) => void, mirrorPort?: number): Promise<Listener> {
  const machines = new Set<Socket>();
  const server = createServer({ noDelay: true }, (machine) => {
    machines.add(machine);
    if (mirrorPort !== undefined) mirror(machine, mirrorPort);
    const reader = new MachineReader();
    machine.setEncoding("utf8");
    machine.on("data", (text: string) => {
      for (const event of reader.read(text)) {
        if (event.type === "login" || event.type === "break") machine.write(GO);
        onEvent(event);
      }
    });
    // A machine that is killed resets its connection; whoever started it sees it exit.
    machine.on("error", () => machine.destroy());
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const machine of machines) machine.destroy();
    },
  };
}

function mirror(machine: Socket, port: number): void {
  const xsbug = connect(port, LOOPBACK).resume();
  xsbug.on("error", (error) => console.error(`Nothing is shown in xsbug: ${error.message}`));
  machine.on("data", (text: string) => xsbug.writable && xsbug.write(text));
  machine.on("close", () => xsbug.end().unref());
}
