// Runs one job in the Moddable desktop simulator, and reports its figures. bench/rows says what each job is for.
import * as cpu from "jobs/cpu";
import * as memory from "jobs/memory";
import * as tls from "jobs/tls";
import Probe from "probe";
import Timer from "timer";
import Wire from "wire";

const JOBS = Object.freeze({ ...cpu, ...memory, ...tls });

async function run(startBytes) {
  const job = JSON.parse(Probe.job());
  if (job.reply) Wire.serve(Probe.load(job.reply));
  return { startBytes, ...(await JOBS[job.name](job)) };
}

export default function main() {
  const startBytes = Probe.liveBytes();
  Timer.set(() =>
    run(startBytes)
      .catch((error) => ({ error: String(error) }))
      .then((report) => Probe.report(JSON.stringify(report))),
  );
}
