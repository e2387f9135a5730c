// Boards that a release has used. Today's build stands in for the release: given that release's partition table, it
// mounts the whole of `storage` with the same littlefs and the same settings.
import { readFileSync } from "node:fs";
import { boot, type Device, firmware, provision } from "./device";
import { store } from "./files";
import { type Flash, type Layout, releasedTable } from "./flash";

/** The image of the 0.2.0 firmware, with Wi-Fi. It ends 205 KB into the place of layout 1's storage. */
export const LARGE_IMAGE_BYTES = 2701 * 1024;
/** An image that fills today's `factory`, and so ends where layout 1's storage starts. */
export const SMALL_IMAGE_BYTES = 0x270000;

/** Flashes an app with a release's table, and lets `use` run it. */
export async function runRelease(
  flash: Flash,
  layout: Layout,
  use: (device: Device) => Promise<unknown>,
  imageBytes = layout === 2 ? LARGE_IMAGE_BYTES : SMALL_IMAGE_BYTES,
) {
  const device = await boot({ flash: flash.install(releasedTable(layout), imageBytes) });
  await use(device);
  device.switchOff();
  return flash;
}

/** Flashes today's firmware. Every byte of the app's partition changes. */
export function upgrade(flash: Flash) {
  return flash.install(readFileSync(firmware().partitionTable), SMALL_IMAGE_BYTES);
}

/** A board on which layout 1's firmware stored `files`, just flashed with today's. `options` are those of `provision`. */
export async function upgradedFromLayout1(files: Record<string, Uint8Array>, ...options: string[]) {
  const flash = await runRelease(await provision(...options), 1, async (device) => {
    await store(device, files);
    // The audit's entries are written meanwhile.
    await device.idle(60_000);
  });
  return upgrade(flash);
}
