import { join } from "node:path";
import { messageOf } from "../modules/capability/failure";
import { buildApp } from "../simulator/engines/moddable/build";
import { findSdk } from "../simulator/engines/moddable/sdk";
import { Skipped } from "./figure";
import { buildRelease, runJob } from "./release";

const APP = join(__dirname, "app/manifest.json");

let debugApp: ReturnType<typeof buildApp> | undefined;
let app: Promise<string> | undefined;
let emptyApp: Promise<{ startBytes: number }> | undefined;

export function requireSdk(): void {
  try {
    findSdk();
  } catch (error) {
    throw new Skipped(messageOf(error).split(". ")[0]);
  }
}

/** Runs the job of that name in app/jobs, in a machine of its own. */
export async function measure(name: string, job: object = {}): Promise<Record<string, number>> {
  requireSdk();
  return runJob(await (app ??= buildRelease(APP)), { name, ...job });
}

/** Only a debug build of XS keeps the stack's high-water mark. */
export async function measureStack(job: object): Promise<number> {
  requireSdk();
  const { binary } = await (debugApp ??= buildApp({ manifest: APP }));
  return (await runJob<{ slots: number }>(binary, { name: "stack", ...job })).slots;
}

/** Like `measure`, with each figure counted from an empty app's heap instead of the benchmark app's. */
export async function measureHeap(name: string, job?: object): Promise<Record<string, number>> {
  const { startBytes, ...figures } = await measure(name, job);
  emptyApp ??= buildRelease(join(__dirname, "app/empty/manifest.json")).then((binary) => runJob(binary, {}));
  const loaded = startBytes - (await emptyApp).startBytes;
  return Object.fromEntries(Object.entries(figures).map(([key, bytes]) => [key, bytes + loaded]));
}
