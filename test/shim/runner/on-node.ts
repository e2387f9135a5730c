import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { sourcePath } from "../../../simulator/engines/sources";
import { judge } from "./verdict";

/** Runs a test file in a process of its own, so that a crash or a hang costs that file alone. */
export async function runOnNode(file: string, { timeoutMs }) {
  const child = spawn(process.execPath, ["-r", "ts-node/register", join(__dirname, "../node.ts"), file], {
    cwd: sourcePath("."),
    env: { ...process.env, FORCE_COLOR: "0" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = ["", ""];
  [child.stdout, child.stderr].forEach((pipe, i) => pipe.setEncoding("utf8").on("data", (text) => (output[i] += text)));

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    child.kill("SIGKILL");
    // What the test started may still hold the pipes.
    child.stdout.destroy();
    child.stderr.destroy();
  }, timeoutMs);
  const [status, signal] = await once(child, "close");
  clearTimeout(timer);

  const abort = status === 0 || timedOut ? undefined : `Node exited (${signal ?? status})`;
  return judge({ lines: output.join("\n").split("\n"), breaks: [], samples: [], abort, timedOut });
}
