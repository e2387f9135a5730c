// The TLS binding's C, under the address sanitizer. There are no targets here without Mbed TLS.
import { isMainThread } from "node:worker_threads";
import { buildEngineHost, hasEngineHost, startEngineHost } from "../support/tls/engine-host/engine";
import { firstFlight, replay } from "../support/tls/replay";
import sample from "./tls-sample.json";
import type { Target } from "./trial";

// A worker's code is a bundle, which cannot find the sources.
if (isMainThread && hasEngineHost("fuzzing TLS")) process.env.PORTHOLE_TLS_HOST = buildEngineHost();
const program = process.env.PORTHOLE_TLS_HOST;

const [leaf, middle, root] = sample.map((it) => Buffer.from(it, "base64"));
let host;

function judge(flight, roots, random) {
  host ??= startEngineHost(program);
  host.setRoots("resource", roots);
  replay(host, flight, random.pick(["a.test", "w.a.test", "10.0.0.1"]));
}

export const TLS_TARGETS: Record<string, Target> = !program
  ? {}
  : {
      // Nobody's signature is checked on a root, so mutation reaches what only a signed certificate would.
      certificate: {
        samples: [root],
        isBinary: true,
        refusals: ["TlsFailed"],
        parse: (bytes, random) => judge(firstFlight([leaf, middle]), bytes, random),
      },
      tls: {
        samples: [firstFlight([leaf, middle])],
        isBinary: true,
        refusals: ["TlsFailed"],
        parse: (bytes, random) => judge(bytes, root, random),
      },
    };
