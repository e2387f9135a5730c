import { ESP32_C3_CREATION } from "../../simulator/engines/moddable/creation";
import { type Figure, KB, MB } from "../figure";
import { measureHeap, measureStack } from "../simulator";
import { articleJob, bodyJob, FILTERS, jqJob, OUTPUT_BYTES, PAGES, saveJob, saveOverTls } from "../workloads";

function bytes(label: string, value: number, target: number): Figure {
  return { label, value, unit: "bytes", target };
}

export async function* idle(): AsyncGenerator<Figure> {
  yield bytes("Live heap, idle", (await measureHeap("idle")).bytes, 1.5 * KB);
}

export async function* saveHeap(): AsyncGenerator<Figure> {
  for (const size of [1, 10]) {
    const plain = await measureHeap("heap", saveJob(size * MB));
    yield bytes(`Live heap during save_path, http, ${size} MB`, plain.bytes, 8 * KB);
    const secure = await saveOverTls(size * MB, (job) => measureHeap("heap", job));
    yield bytes(`Live heap during save_path, https, ${size} MB`, secure.bytes, 40 * KB);
  }
}

export async function* bodyHeap(): AsyncGenerator<Figure> {
  const size = 16 * KB;
  const most = await measureHeap("heap", bodyJob(size));
  yield bytes("Live heap over a 16 KB body, as it arrives", most.receiving - size, 8 * KB);
  yield bytes("Live heap over a 16 KB body, as it becomes text", most.bytes - size, 8 * KB);
}

export async function* readerHeap(): AsyncGenerator<Figure> {
  for (const [mode, jobs] of Object.entries({ article: PAGES.map(articleJob), jq: FILTERS.map(jqJob) })) {
    let most = 0;
    for (const job of jobs) most = Math.max(most, (await measureHeap("heap", job)).bytes);
    yield bytes(`Live heap during ${mode}, over the output`, most - OUTPUT_BYTES, 16 * KB);
  }
}

export async function* stack(): AsyncGenerator<Figure> {
  async function deepest(label: string, ...jobs: object[]): Promise<Figure> {
    let value = 0;
    for (const job of jobs) value = Math.max(value, await measureStack(job));
    return { label: `Deepest stack, ${label}`, value, unit: "slots", target: ESP32_C3_CREATION.stack };
  }
  yield deepest("http_request over http", bodyJob(KB), saveJob(64 * KB));
  yield saveOverTls(64 * KB, (job) => deepest("http_request over https", job));
  yield deepest("article", ...PAGES.map(articleJob));
  yield deepest("jq", ...FILTERS.map(jqJob));
}
