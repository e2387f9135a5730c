// On a device the search for secrets is C, behind a binding that no other suite runs with these spellings.
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import { base64, escaped } from "../modules/credentials/support";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, HOST, provision, switchOffAll } from "./rig/device";
import { https, serve, trusting } from "./rig/servers";

const SECRET = "Zq7/mK2x9Lp4+Rt&v=";
const PIN = "87654321";

test.after.each(switchOffAll);

test("a secret in escapes, in nested JSON, in base64, in capitals and as a number is masked before a filter", async () => {
  const credentials = [`host=other.test secret=${SECRET}`, `host=${HOST} query=pin secret=${PIN}`];
  const device = await boot({
    flash: await provision(...trusting(), ...credentials.flatMap((it) => ["--add-credential", it])),
  });
  const nested = JSON.stringify(`"${escaped(SECRET)}"`);
  const json = `["${"x".repeat(2000)}",${nested},"${escaped(SECRET)}","${base64(SECRET)}","${SECRET.toUpperCase()}",${PIN}]`;
  serve(device, () => reply(gzipSync(json), { "Content-Type": "application/json", "Content-Encoding": "gzip" }));
  const jq = '[(.[1] | fromjson), .[2], .[3], .[4], .[5]] | join("") | explode | unique';
  assertHas(await device.call("web_fetch", { url: https(), jq }), { body: [42], hint: /masked/ });
});

test.run();
