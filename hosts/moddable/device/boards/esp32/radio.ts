import WiFi from "embedded:network/interface/wifi";
import type { OnFound } from "porthole/device/scan";
import type { Radio } from "porthole/device/station";
import { contain } from "porthole/moddable/time";

// ECMA-419's values of `connection`.
const CONNECTING = 300;
const HAS_ADDRESS = 500;

interface AccessPoint {
  SSID: string;
  RSSI: number;
  /** The SDK's typings leave it out. */
  security?: string;
}

/** The ESP32's Wi-Fi station. DHCP gives lwIP the network's DNS server, which the host's resolver then asks. */
export function openRadio(onChanged: () => void): Radio {
  const wifi = new WiFi({ onChanged: () => contain(onChanged) });
  return {
    state: () => (wifi.connection >= HAS_ADDRESS ? "up" : wifi.connection >= CONNECTING ? "joining" : "down"),
    join: (SSID, password) => wifi.connect({ SSID, password }),
    leave: () => wifi.disconnect(),
    describe: () => ({ address: wifi.address, rssi: wifi.RSSI }),
    scan: (onFound, onDone) => scan(wifi, onFound, onDone),
  };
}

function scan(wifi: WiFi, onFound?: OnFound, onDone?: () => void): void {
  wifi.scan({
    // The SDK makes a string of the name's bytes unchecked, and XS reads past the end of one that is not UTF-8.
    onFound: ({ SSID, RSSI, security }: AccessPoint) =>
      onFound?.(new Uint8Array(ArrayBuffer.fromString(SSID)), RSSI, security !== "none"),
    onComplete() {
      if (onDone) contain(onDone);
      // The SDK keeps these callbacks until the next scan, and they would keep the list.
      onFound = onDone = undefined;
    },
  });
}
