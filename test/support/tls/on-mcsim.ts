// Builds test/sdk/tls-app, starts it in mcsim, and sends it jobs.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { cacheFolder, digest } from "../../../simulator/engines/cache";
import { buildApp } from "../../../simulator/engines/moddable/build";
import { ESP32_CREATION } from "../../../simulator/engines/moddable/creation";
import { startMcsim } from "../../../simulator/engines/moddable/mcsim";
import type { HeapSample } from "../../../simulator/xsbug/protocol";
import { listen } from "./servers";

const APP = join(__dirname, "../../sdk/tls-app/manifest.json");
const JOB_TIMEOUT_MS = 30_000;

/** `files` go beside the app's manifest, and other options into it. Once the machine has aborted, every job rejects. */
export async function startTlsApp(name, { files = {}, creation = ESP32_CREATION, ...rest }) {
  const control = createServer();
  const { port, close } = await listen(control);
  control.unref();
  const folder = cacheFolder("tls-test", digest(APP), name);
  for (const [file, content] of Object.entries<string | Buffer>(files)) writeFileSync(join(folder, file), content);
  const manifest = join(folder, "manifest.json");
  writeFileSync(manifest, JSON.stringify({ include: [APP], config: { controlPort: port }, ...rest }));
  const { binary, warnings } = await buildApp({ manifest, creation });

  const samples: HeapSample[] = [];
  let answer, abort;
  const aborted = new Promise<never>((_, reject) => (abort = (reason) => reject(new Error(`mcsim: ${reason}`))));
  const connected = once(control, "connection");
  const machine = await startMcsim(binary, {
    onLine: (line) => line.startsWith("result ") && answer(JSON.parse(line.slice("result ".length))),
    onSample: (sample) => samples.push(sample),
    onAbort: abort,
  });
  const [socket] = await Promise.race([connected, aborted]);
  return {
    warnings,
    samples,
    run(job) {
      const timer = setTimeout(abort, JOB_TIMEOUT_MS, "no answer");
      socket.write(`${JSON.stringify(job)}\n`);
      return Promise.race([new Promise<never>((resolve) => (answer = resolve)), aborted]).finally(() =>
        clearTimeout(timer),
      );
    },
    close() {
      machine.close();
      close();
    },
  };
}
