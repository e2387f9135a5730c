import { spawn } from "node:child_process";
import { once } from "node:events";
import { PYTHON } from "./debian-servers";

// Node cannot make one. The script keeps the port's side open too, so that programs may come and go.
const RELAY = `
import os, select, tty
board, port = os.openpty()
tty.setraw(port)
os.write(2, os.ttyname(port).encode())
while True:
    for source in select.select([0, board], [], [])[0]:
        data = os.read(source, 4096)
        if not data: raise SystemExit
        while data: data = data[os.write(board if source == 0 else 1, data):]
`;

/** A new serial port at `path`. The streams are the board's side of it. */
export async function pseudoTerminal() {
  const relay = spawn(PYTHON, ["-Ic", RELAY]);
  relay.stdin.on("error", () => {});
  const [path] = await once(relay.stderr, "data");
  return { path: String(path), input: relay.stdout, output: relay.stdin, unplug: () => void relay.kill() };
}
