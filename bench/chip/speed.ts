// What whole console calls cost on the emulated core, against the targets.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Meters } from "../../test/chip/rig/messages";
import { type Figure, formatValue, isChosen, KB, MB, type Options, type Row } from "../figure";
import { bodyJob, hubList, jsonJob, pageJob, saveJob, shared } from "./jobs";
import { type Job, Session } from "./session";

const LONGEST_TURN = 8e6;
const PAGES = ["bbc-1", "gmw", "google-sre-book-1", "nytimes-3", "v8-blog", "wikipedia"];
const FORECAST = "json/nws-gridpoint-forecast.json";
/** A fifth of the 1,601M that release 0.2.0 takes. */
const MARKDOWN_TARGET = 320e6;

type HubState = { entity_id: string; state: string };
const LIST_FILTERS: [name: string, filter: string, answer: (list: HubState[]) => unknown][] = [
  ["select", '[.[] | select(.entity_id | startswith("lock.")) | .state]', () => ["0", "1", "2"]],
  ["max_by", "max_by(.state | tonumber) | .entity_id", (list) => list.findLast((it) => it.state === "39").entity_id],
  [
    "group_by",
    "group_by(.state) | map(length) | [length, max]",
    (list) => [40, list.filter((it) => it.state === "0").length],
  ],
  ["map", "map(.state)", (list) => list.map((it) => it.state)],
];

export const count = (value: number): string => formatValue(value, "instructions");

export function longestTurn({ longestTurn: value }: Meters): Figure {
  return { label: "  its longest turn", value, unit: "instructions", target: LONGEST_TURN };
}

export function against(label: string, ours: number, bare: number, target: number): Figure {
  return { label, value: ours / bare, unit: "×", target, note: `${count(ours)} against ${count(bare)}` };
}

/** A reader's call on a device of its own. Returns its instructions, or NaN if it was not chosen. */
async function* reading(options: Options, label: string, job: Job, target?: number): AsyncGenerator<Figure, number> {
  if (!isChosen(options, label)) return NaN;
  const session = await Session.open(options);
  const meters = await session.call(label, job);
  const bytes = await session.bytesRead();
  session.device.switchOff();
  const note = `${Math.round(meters.instructions / bytes)} a byte of ${formatValue(bytes, "bytes")}`;
  yield { label, value: meters.instructions, unit: "instructions", target, note };
  yield longestTurn(meters);
  return meters.instructions;
}

export async function* smallCall(options: Options): AsyncGenerator<Figure> {
  const session = await Session.open(options);
  const label = "1 KB reply on a reused connection";
  await session.call("the call before it", bodyJob(KB));
  const meters = await session.call(label, bodyJob(KB));
  yield { label, value: meters.instructions, unit: "instructions", target: 3.5e6 };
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
  yield* reading(options, "jq on the forecast, skipping", skipping);
  const list = hubList();
  for (const [name, filter, answer] of LIST_FILTERS) {
    const job = jsonJob({ jq: filter }, list, { body: answer(JSON.parse(list)) });
    yield* reading(options, `jq, ${name} on the 302 KB list`, job, 100e6);
  }
}

export function outline(options: Options): AsyncGenerator<Figure> {
  return reading(options, "outline of the forecast", jsonJob({ mode: "outline" }, shared(FORECAST)), 25e6);
}

async function* allPages(options: Options, mode: string, target: number): AsyncGenerator<Figure> {
  let value = 0;
  for (const page of PAGES) {
    value += yield* reading(options, `${mode}, ${page}`, pageJob({ mode }, shared(`html/${page}/source.html`)));
  }
  if (!Number.isNaN(value)) yield { label: `${mode}, the six pages together`, value, unit: "instructions", target };
}

export const article: Row = (options) => allPages(options, "article", 200e6);
export const markdown: Row = (options) => allPages(options, "markdown", MARKDOWN_TARGET);
