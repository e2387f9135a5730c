// An owner's way to a home bridge, from the command line.
import { join } from "node:path";
import * as assert from "uvu/assert";
import { VirtualDevice } from "../../../simulator/device";
import { reply } from "../bytes";
import { issueLeaf } from "../certificates";
import { runCli } from "../cli";
import { assertHas } from "../fake-device";
import { loopbackServer, scratchFolder } from "../loopback";
import { sha256Of } from "./chains";

export function declarePinCases(test, engine) {
  async function withBridge(use) {
    const bridge = issueLeaf(undefined, [], { name: "Bridge", extensions: undefined });
    const server = await loopbackServer(() => reply("lights"), { cert: bridge.pem, key: bridge.keyPem });
    const folder = scratchFolder();
    const input = JSON.stringify({ url: `https://127.0.0.1:${server.port}/` });
    const options = ["--device", folder, "--engine", engine, "--allow", "127.0.0.1"];
    const call = async () => JSON.parse((await runCli(["call", "http_request", input, ...options])).stdout);
    await use({ folder, call, sha256: sha256Of(bridge) }).finally(server.close);
  }

  test(`a bridge is refused with its SHA-256, and answers once that is pinned (${engine})`, () =>
    withBridge(async ({ folder, call, sha256 }) => {
      const refusal = await call();
      assertHas(refusal, { code: "TlsFailed", error: /no host name/, hint: /pin it/ });
      assert.is(/\b[\da-f]{64}\b/.exec(refusal.error)?.[0], sha256);
      await runCli(["nvs", "set", join(folder, "nvs.bin"), "--pin", `127.0.0.1=${sha256}`]);
      assertHas(await call(), { status: 200, body: "lights" });
    }));

  test(`pins that cannot be read stop every https call, and say why (${engine})`, () =>
    withBridge(async ({ folder, call, sha256 }) => {
      for (const [other, cause] of [
        ["b.test=12", /"b.test=12" is not HOST=SHA256/],
        [`127.0.0.1=${"0".repeat(64)}`, /has two pins/],
      ]) {
        const device = new VirtualDevice(folder);
        device.settings.set("app", "tls_pins", `127.0.0.1=${sha256}, ${other}`);
        device.close();
        assertHas(await call(), { code: "TlsFailed", error: cause });
      }
    }));
}
