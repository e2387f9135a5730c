import { invalidInput } from "porthole/capability/schema";
import type { Command } from "porthole/console/console";
import type { Station } from "./station";

/** Shows the Wi-Fi state or, given `ssid`, stores a network and moves to it. The password is never shown. */
export function wifiCommand(station: Station): Command {
  return (request) => {
    if (Object.keys(request).length > 0) {
      const { ssid, password = "", ...others } = request;
      if (typeof ssid !== "string" || typeof password !== "string" || Object.keys(others).length > 0) {
        throw invalidInput('This command takes "ssid" and "password", as text.', "Send neither to see the state.");
      }
      station.configure(ssid, password);
    }
    return station.status();
  };
}
