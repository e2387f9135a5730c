import WiFi from "embedded:network/interface/wifi";
import type { Radio } from "porthole/device/station";
import { contain } from "porthole/moddable/time";

// ECMA-419's values of `connection`.
const CONNECTING = 300;
const HAS_ADDRESS = 500;

/** The ESP32's Wi-Fi station. DHCP gives lwIP the network's DNS server, which the host's resolver then asks. */
export function openRadio(onChanged: () => void): Radio {
  const wifi = new WiFi({ onChanged: () => contain(onChanged) });
  return {
    state: () => (wifi.connection >= HAS_ADDRESS ? "up" : wifi.connection >= CONNECTING ? "joining" : "down"),
    join: (SSID, password) => wifi.connect({ SSID, password }),
    leave: () => wifi.disconnect(),
    describe: () => ({ address: wifi.address, rssi: wifi.RSSI }),
  };
}
