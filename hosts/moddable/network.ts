import { Failure } from "porthole/base/failure";
import { platform } from "porthole/moddable/platform";

/** Before the network is up, lwIP's resolver is not safe to call, and a dial that finds no route leaks its socket. */
export function requireNetwork(): void {
  if (platform.isOnline()) return;
  throw new Failure(
    "ConnectionFailed",
    "The device is not connected to a network.",
    "Try again shortly. If this lasts, the device's owner has to check its Wi-Fi.",
    true,
  );
}
