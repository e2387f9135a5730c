const BASE_FAMILY = "ESP32";

/** The MAC address from the factory, as esptool prints it: `24:0a:c4:00:00:01`. */
export function chipId(): string {
  return native("xs_porthole_chip_id").call(undefined);
}

/** As Espressif and the browser installers write it: ESP-IDF's target `esp32c3` is `ESP32-C3`. */
export function chipFamily(): string {
  const target: string = native("xs_porthole_chip_target").call(undefined);
  const variant = target.slice(BASE_FAMILY.length).toUpperCase();
  return variant ? `${BASE_FAMILY}-${variant}` : BASE_FAMILY;
}
