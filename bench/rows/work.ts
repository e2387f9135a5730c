import { whyNoXsnap } from "../../simulator/engines/xs/install";
import { type Figure, type Options, Skipped } from "../figure";
import { countWork, readBaseline, writeBaseline } from "../work/count";

export async function* work({ updateBaseline }: Options): AsyncGenerator<Figure> {
  const obstacle = whyNoXsnap();
  if (obstacle) throw new Skipped(obstacle);
  const counts = await countWork();
  const baseline = readBaseline();
  if (updateBaseline) writeBaseline(counts);
  for (const [name, value] of Object.entries(counts)) {
    const note = `the baseline ${updateBaseline ? "was" : "is"} ${baseline[name] ?? "missing"}`;
    yield { label: `XS's work, ${name}`, value, unit: "steps", note };
  }
}
