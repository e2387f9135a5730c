// From a fleet's URL to changes that are safe to store. Nothing here writes anything.
import { Failure } from "../base/failure";
import { noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { heapHasRoom } from "../base/memory/shares";
import type { SettingChange } from "../base/ports";
import { COST, SinkStage, type Stage } from "../base/stage";
import { originOf, type Url } from "../base/url/url";
import type { Call } from "../call/call";
import type { Response } from "../net/http/client";
import { readTrust, type Trust } from "../net/tls/trust";
import { parseList } from "../policy/list";
import type { Porthole } from "../porthole";
import { Decoding, DECODING_BYTES } from "../read/decoding";
import { type Applied, isNewer } from "./journal";
import { append, MAX_BUNDLE_BYTES, openJws, refusal, type Verify } from "./jws";
import { BUNDLE_KEYS, type Checked, checkSetting, readPayload } from "./payload";
import { FLEET_URL_KEY, type FleetKey } from "./source";

/** A genuine, valid bundle that is newer than the last one applied. Its changes can be read until its call ends. */
export interface Offer extends Applied {
  readonly changes: Checked[];
}

/** A fleet's server is often on the owner's own network, under any name. Loopback still has to be named as such. */
const OWN_NETWORKS = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7";

/** What one step after the download may take of the script heap: three values of 4 KB, or all the pins. */
const STEP = Object.freeze({ slots: 400, bytes: 13_312 });
/** The most is held once a payload of 12 KB has been decoded, and its pins and roots have been copied out. */
const RESERVED_BYTES = 24_576;

/** The text at `url`, as UTF-8 on the call's lease. With `trust`, the server is held to that and not to what is stored. */
function download({ client }: Porthole, call: Call, url: Url, trust?: Trust): Promise<ByteBuffer> {
  const { lease } = call;
  const text = new ByteBuffer(lease);
  function write(bytes: Uint8Array): boolean {
    if (text.length + bytes.length > MAX_BUNDLE_BYTES) {
      throw refusal("BundleTooLarge", `The bundle is over ${MAX_BUNDLE_BYTES} bytes.`);
    }
    append(text, bytes);
    return true;
  }
  function receive({ head }: Response): Stage[] {
    if (head.status !== 200) {
      const detail = head.needed.location ? ", and a redirect is not followed" : "";
      throw new Failure("StatusNotAccepted", `The server answered ${head.status}${detail}.`, "Check the URL.");
    }
    // An editor may have added a byte-order mark, and PowerShell's `>` writes UTF-16.
    const decoding = new Decoding(undefined, { buffer: lease.allocate(DECODING_BYTES), onOpen() {} });
    return [decoding, new SinkStage({ write }, COST.copy)];
  }
  // No list, layer or phase is among the rules: a bundle that got one wrong would shut out the one that corrects it.
  const rules = [{ name: FLEET_URL_KEY, allowed: parseList(`${originOf(url)} ${OWN_NETWORKS}`).patterns }];
  const options = { exemption: { rules, trust }, followRedirects: false, reserve: RESERVED_BYTES, receive };
  return client.fetch(call, { method: "GET", url, headers: [] }, options).then(
    () => text,
    (error: Failure) => {
      if (!trust || error.code !== "TlsFailed") throw error;
      throw refusal(
        "InvalidPolicy",
        `With the bundle's pins and roots, the device could not fetch another: ${error.message}`,
      );
    },
  );
}

/** What the device would trust for `host` after `changes`. */
function trustAfter({ ports, namespace }: Porthole, host: string, changes: readonly SettingChange[]): Trust {
  const get = (_: string, key: string): string =>
    changes.find((it) => it.key === key)?.read() ?? ports.settings.get(namespace, key) ?? "";
  return readTrust({ get }, namespace, host);
}

/**
 * Undefined if the server has the bundle that was applied last. One that changes what is trusted for an https server is
 * fetched a second time under that new trust, to prove that the device will still reach its fleet.
 */
export async function fetchOffer(porthole: Porthole, call: Call, url: Url, key: FleetKey): Promise<Offer | undefined> {
  const { ports } = porthole;
  const verify: Verify = (message, signature) => !!ports.verifyEs256?.(key.der, message, signature);
  // To wait for room would be in vain: the calls that have it may be waiting for this one's connection.
  const pause = (): Promise<void> =>
    call
      .wait<void>("its turn", (resolve) => ports.startTimer(0, resolve))
      .then(() => {
        if (!heapHasRoom(ports, STEP)) throw noMemory("the bundle");
      });
  let trial: Trust | undefined;
  for (let tried: number | undefined; ;) {
    // The request starts on an empty stack.
    await Promise.resolve();
    const text = await download(porthole, call, url, trial);
    trial = undefined;
    const payload = new ByteBuffer(call.lease);
    const fingerprint = await openJws(text, payload, verify, pause);
    await pause();
    const { serial, values } = readPayload(payload);
    const offer: Offer = { serial, keyId: key.id, fingerprint, changes: [] };
    if (!isNewer(ports.settings, porthole.namespace, offer)) return undefined;
    for (const [index, value] of values.entries()) {
      if (value) offer.changes.push(checkSetting(ports, BUNDLE_KEYS[index], value));
      await pause();
    }
    payload.close();
    if (tried === fingerprint || url.scheme !== "https") return offer;
    const present = trustAfter(porthole, url.name, []);
    trial = trustAfter(porthole, url.name, offer.changes);
    if (trial.pin === present.pin && trial.stored === present.stored) return offer;
    // The call's deadline ends this, should the server have yet another bundle each time.
    tried = fingerprint;
    for (const change of offer.changes) change.text?.close();
    porthole.audit.withdraw(call);
  }
}
