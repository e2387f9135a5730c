// From a fleet's URL to changes that are safe to store. Nothing here writes anything.
import { Failure } from "../base/failure";
import { ByteBuffer } from "../base/memory/buffer";
import type { SettingChange } from "../base/ports";
import type { Url } from "../base/url/url";
import type { Call } from "../call/call";
import { readTrust, type Trust } from "../net/tls/trust";
import type { Porthole } from "../porthole";
import { type Applied, isNewer, readApplied } from "./applied";
import { download } from "./download";
import { openJws, type Verify } from "./jws";
import { checkSetting, readPayload } from "./payload";
import type { FleetKey } from "./source";

/** A genuine, valid bundle that is newer than the last one applied. Its changes can be read until its call ends. */
export interface Offer extends Applied {
  readonly changes: readonly SettingChange[];
}

/** Yields wherever the app should get a turn. */
function* examine(
  { ports, namespace }: Porthole,
  text: ByteBuffer,
  payload: ByteBuffer,
  key: FleetKey,
): Generator<void, Offer | undefined> {
  const verify: Verify = (message, signature) => !!ports.verifyEs256?.(key.der, message, signature);
  const fingerprint = yield* openJws(text, payload, verify);
  const { serial, settings } = readPayload(payload);
  const offer = { serial, keyId: key.id, fingerprint, changes: [] as SettingChange[] };
  if (!isNewer(offer, readApplied(ports.settings, namespace, key.id))) return undefined;
  for (const [name, value] of settings) {
    yield;
    offer.changes.push(checkSetting(name, value, ports.limits.ipv6));
  }
  yield;
  return offer;
}

// So that the linker leaves it in flash.
Object.freeze(examine.prototype);

/** What the device would trust for `host` after `changes`. */
function trustAfter({ ports, namespace }: Porthole, host: string, changes: readonly SettingChange[]): Trust {
  const get = (_: string, key: string): string | undefined =>
    changes.find((it) => it.key === key)?.read() ?? ports.settings.get(namespace, key);
  return readTrust({ get }, namespace, host);
}

function isSameTrust(one: Trust, other: Trust): boolean {
  return one.pin === other.pin && (one.stored || "") === (other.stored || "");
}

function lockout(cause: string): Failure {
  const message = `With the bundle's pins and roots, the device could not fetch another: ${cause}`;
  return new Failure("InvalidPolicy", message, "Keep the pin or the root of the fleet's server in the bundle.");
}

/**
 * Undefined if the server has the bundle that was applied last. One that changes what is trusted for an https server is
 * fetched a second time under that new trust, to prove that the device will still reach its fleet.
 */
export async function fetchOffer(porthole: Porthole, call: Call, url: Url, key: FleetKey): Promise<Offer | undefined> {
  for (let trial: Trust | undefined; ;) {
    const text = await download(porthole.client, call, url, trial).catch((error) => {
      throw trial && (error as Failure).code === "TlsFailed" ? lockout((error as Failure).message) : error;
    });
    const payload = new ByteBuffer(call.lease);
    const steps = examine(porthole, text, payload, key);
    let step;
    while (!(step = steps.next()).done) {
      await call.wait<void>("its turn", (resolve) => porthole.ports.startTimer(0, resolve));
      call.check();
    }
    const offer = step.value;
    if (!offer || url.scheme !== "https") return offer;
    const trust = trustAfter(porthole, url.name, offer.changes);
    if (isSameTrust(trust, trial ?? trustAfter(porthole, url.name, []))) return offer;
    if (trial) throw new Failure("RequestFailed", "The bundle was replaced while it was fetched.", "Try again.", true);
    trial = trust;
    payload.close();
    porthole.audit.withdraw(call);
  }
}
