import { deflateRawSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { concat } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { declareCredentialChecks, declareGzipChecks, declareNetworkChecks } from "../support/network-checks";
import { gzipReply, networkRig } from "../support/network-checks";
import { declareReplyChecks } from "../support/reply-checks";
import { LEAST_STACK_CREATION } from "./support/creation";

const HEADER = gzipSync("").subarray(0, 10);
const NO_TRAILER = new Uint8Array(8);

const rig = networkRig(test, startModdableEngine, { creation: LEAST_STACK_CREATION });
declareNetworkChecks(test, rig);
declareGzipChecks(test, rig);
declareReplyChecks(test, rig);

test("a gzip stream that copies from before its start is a failure, not what the memory last held", async () => {
  const earlier = "an earlier body ".repeat(4096);
  await rig.fetch(gzipReply(gzipSync(earlier)), { offset: earlier.length - 10 });
  const copier = deflateRawSync(earlier.slice(0, 200), { dictionary: Buffer.from(earlier) });
  const result = await rig.fetch(gzipReply(concat(HEADER, copier, NO_TRAILER)), { max_body_bytes: 64 });
  assertHas(result, { code: "RequestFailed", error: /corrupt/ });
});

test("a gzip stream with an empty code table is a failure, not zeros without end", async () => {
  // A last block of the dynamic kind, with every count and every code length zero.
  const endless = concat(HEADER, Uint8Array.of(5), new Uint8Array(16), NO_TRAILER);
  assertHas(await rig.fetch(gzipReply(endless), { offset: 2 ** 31 - 1 }), { code: "RequestFailed", error: /corrupt/ });
});

declareCredentialChecks(test, rig);
test.run();
