// What whole console calls cost on the emulated core, against the targets.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Meters } from "../../test/chip/rig/messages";
import { type Figure, formatValue, KB, MB, type Options } from "../figure";
import { bodyJob, hubList, jsonJob, pageJob, saveJob, shared } from "./jobs";
import { type Job, Session } from "./session";

const LONGEST_TURN = 8e6;
const PAGES = ["bbc-1", "gmw", "google-sre-book-1", "nytimes-3", "v8-blog", "wikipedia"];
const FORECAST = "json/nws-gridpoint-forecast.json";

export const count = (value: number): string => formatValue(value, "instructions");

export function longestTurn({ longestTurn: value }: Meters): Figure {
  return { label: "  its longest turn", value, unit: "instructions", target: LONGEST_TURN };
}

export function against(label: string, ours: number, bare: number, target: number): Figure {
  return { label, value: ours / bare, unit: "×", target, note: `${count(ours)} against ${count(bare)}` };
}

async function* perByte(options: Options, label: string, job: Job, target: number): AsyncGenerator<Figure> {
  const session = await Session.open(options);
  const meters = await session.call(label, job);
  const bytes = await session.bytesRead();
  const note = `${count(meters.instructions)} for ${formatValue(bytes, "bytes")}`;
  yield { label, value: Math.round(meters.instructions / bytes), unit: "a byte", target, note };
  yield longestTurn(meters);
}

export async function* smallCall(options: Options): AsyncGenerator<Figure> {
  const session = await Session.open(options);
  const label = "1 KB reply on a reused connection";
  await session.call("the call before it", bodyJob(KB));
  const meters = await session.call(label, bodyJob(KB));
  yield { label, value: meters.instructions, unit: "instructions", target: 1.5e6 };
  yield longestTurn(meters);
}

export async function* save(options: Options): AsyncGenerator<Figure> {
  const label = "save_path, 1 MB over http, against a bare loop";
  const ours = await (await Session.open(options)).call(label, saveJob(MB));

  const session = await Session.open(options);
  const { device } = session;
  device.network.serve(81, (socket) => void socket.once("data", () => socket.end(new Uint8Array(MB))));
  const bare = await session.measure("the bare loop", () => {
    device.runScript(readFileSync(join(__dirname, "bare-save.js"), "utf8"));
    return device.until("end of the bare loop", () => device.network.dialled.length === 2);
  });
  if (bare.flashErases < MB / (4 * KB)) throw new Error("The bare loop did not save it all.");
  yield against(label, ours.instructions, bare.instructions, 1.25);
  yield longestTurn(ours);
}

export async function* jq(options: Options): AsyncGenerator<Figure> {
  const skipping = jsonJob({ jq: ".properties.redFlagThreatIndex" }, shared(FORECAST));
  yield* perByte(options, "jq on the forecast, skipping", skipping, 100);
  const filter = '[.[] | select(.entity_id | startswith("lock.")) | .state]';
  const selecting = jsonJob({ jq: filter }, hubList(), { body: ["0", "1", "2"] });
  yield* perByte(options, "jq with select on each element of a list", selecting, 400);
  const label = "jq that computes until it is stopped";
  const endless = { ...jsonJob({ jq: "last(range(1e9))" }, "0"), expected: { code: "Timeout" } };
  const meters = await (await Session.open(options)).call(label, endless);
  yield { label, value: meters.instructions, unit: "instructions" };
  yield longestTurn(meters);
}

export function outline(options: Options): AsyncGenerator<Figure> {
  return perByte(options, "outline of the forecast", jsonJob({ mode: "outline" }, shared(FORECAST)), 400);
}

export async function* article(options: Options): AsyncGenerator<Figure> {
  for (const page of PAGES) {
    yield* perByte(options, `article, ${page}`, pageJob({ mode: "article" }, shared(`html/${page}/source.html`)), 300);
  }
}
