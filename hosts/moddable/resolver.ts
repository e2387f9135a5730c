import { Failure } from "porthole/base/failure";
import type { Ports } from "porthole/base/ports";
import { lookUp } from "porthole/moddable/dns";
import { requireNetwork } from "./network";

type Resolve = Ports["resolve"];

/** A look-up cannot be cancelled, so those that calls gave up on would pile up. lwIP has room for this many. */
const MAX_PENDING_LOOKUPS = 4;

export function createResolver(
  fixed: Readonly<Record<string, readonly string[]>> = {},
  resolveOthers: Resolve = createNetworkResolver(),
): Resolve {
  return async (name) => {
    // Not `hasOwn`, which would make each host a property name, and XS never frees those.
    if (Object.keys(fixed).includes(name)) return fixed[name].slice();
    if (name === "localhost" || name.endsWith(".localhost")) return ["127.0.0.1"];
    return resolveOthers(name);
  };
}

/** Asks the DNS server that the network named. It gives one address at most. */
function createNetworkResolver(): Resolve {
  let pending = 0;
  return (name) =>
    new Promise((resolve) => {
      requireNetwork();
      if (pending >= MAX_PENDING_LOOKUPS) {
        throw new Failure(
          "DnsResolutionFailed",
          "The DNS server has not answered earlier look-ups.",
          "Try again in a minute.",
          true,
        );
      }
      pending++;
      try {
        lookUp(name, (address) => {
          pending--;
          resolve(address ? [address] : []);
        });
      } catch (error) {
        pending--;
        throw error;
      }
    });
}
