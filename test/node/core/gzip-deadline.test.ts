import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createNodePorts, memorySettings, Porthole, registerHttpRequestGroup } from "../../../hosts/node/index";
import { assertHas } from "../../support/fake-device";
import { loopbackServer, scratchFolder } from "../../support/loopback";
import { gzipReply } from "../../support/network-checks";

const MEGABYTE = 1 << 20;

test("a highly compressed reply is decoded no further than its deadline", async () => {
  const bomb = gzipReply(gzipSync(Buffer.alloc(32 * MEGABYTE)));
  const server = await loopbackServer(() => bomb);
  const real = createNodePorts({ settings: memorySettings(), filesRoot: scratchFolder() });
  // The deadline falls due with the first decoded bytes, so the test does not depend on the computer's speed.
  let [decoded, expire] = [0, undefined];
  const startTimer = (ms, callback) => ((expire = ms > 50_000 ? callback : expire), real.startTimer(ms, callback));
  function inflate(coding) {
    const stage = real.inflate(coding);
    function step(input, output, fuel) {
      const need = stage.step(input, output, fuel);
      if (output.bytes && !decoded) real.startTimer(0, expire);
      decoded += output.bytes?.length ?? 0;
      return need;
    }
    return { step, close: () => stage.close() };
  }
  const porthole = new Porthole({ ports: { ...real, inflate, startTimer } });
  porthole.setAllowlist("127.0.0.1");
  registerHttpRequestGroup(porthole);
  try {
    const input = { url: server.url(), offset: 2 ** 31 - 1, timeout_ms: 60_000 };
    assertHas(await porthole.registry.call("http_request", input), { code: "Timeout" });
    assert.ok(decoded < 2 * MEGABYTE, `${decoded} bytes were decoded`);
  } finally {
    porthole.close();
    server.close();
  }
});

test.run();
