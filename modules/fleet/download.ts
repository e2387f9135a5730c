// The one request that needs no entry in a list.
import { Failure } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import { noMemory } from "../base/memory/budget";
import { BLOCK_BYTES, ByteBuffer } from "../base/memory/buffer";
import { COST, SinkStage, type Stage } from "../base/stage";
import { originOf, type Url } from "../base/url/url";
import type { Call } from "../call/call";
import type { Client, Response } from "../net/http/client";
import { REDIRECTS } from "../net/http/response-head";
import type { Trust } from "../net/tls/trust";
import { parseList } from "../policy/list";
import { parsePattern } from "../policy/pattern";
import type { Rules } from "../policy/rules";
import { Decoding, DECODING_BYTES } from "../read/decoding";
import { badBundle, MAX_BUNDLE_BYTES } from "./jws";
import { FLEET_URL_KEY } from "./source";

/** A fleet's server is often on the owner's own network, under any name. Loopback still has to be named as such. */
const OWN_NETWORKS = deepFreeze(parseList("10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7").patterns);

/** With the block that the payload is ahead by while it is decoded, and what checking the signature takes. */
const RESERVED_BYTES = MAX_BUNDLE_BYTES + 2 * BLOCK_BYTES;

/** No list, layer or phase is among them: a bundle that got one wrong would shut out the bundle that corrects it. */
function rulesFor(url: Url): Rules {
  return [{ name: FLEET_URL_KEY, allowed: [parsePattern(originOf(url), "exact"), ...OWN_NETWORKS] }];
}

function notServed(status: number): Failure {
  const detail = REDIRECTS.includes(status) ? ", and a redirect is not followed" : "";
  return new Failure("StatusNotAccepted", `The server answered ${status}${detail}.`, `Check ${FLEET_URL_KEY}.`);
}

/** The text at `url`, as UTF-8 on the call's lease. With `trust`, the server is held to that and not to what is stored. */
export function download(client: Client, call: Call, url: Url, trust?: Trust): Promise<ByteBuffer> {
  const { lease } = call;
  const text = new ByteBuffer(lease);
  let buffer: Uint8Array;
  function write(bytes: Uint8Array): boolean {
    if (text.length + bytes.length > MAX_BUNDLE_BYTES) {
      throw badBundle("BundleTooLarge", `The bundle is over ${MAX_BUNDLE_BYTES} bytes.`);
    }
    if (!text.write(bytes)) throw noMemory("the bundle");
    return true;
  }
  function receive({ head }: Response): Stage[] {
    if (head.status !== 200) throw notServed(head.status);
    buffer = lease.allocate(DECODING_BYTES);
    // An editor may have added a byte-order mark, and PowerShell's `>` writes UTF-16.
    return [new Decoding(undefined, { buffer, onOpen() {} }), new SinkStage({ write }, COST.copy)];
  }
  const exemption = { rules: rulesFor(url), trust };
  const options = { exemption, followRedirects: false, reserve: RESERVED_BYTES, receive };
  return client.fetch(call, { method: "GET", url, headers: [] }, options).then(() => (lease.free(buffer), text));
}
