// The size of the image that ESP-IDF's own link step made of a build.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readPartitions } from "../../../nvs/partition-table";
import { idfFolder } from "./build";

/** What Espressif's closed Wi-Fi and radio libraries add, with the parts of ESP-IDF that only they call. An estimate. */
const WIFI_BYTES = 212 * 1024;
/** The link map names each archive's members that are in the image. */
const WIFI_MEMBER = /libnet80211\.a\(/;

export function measureImage(buildDir: string) {
  const inBuild = (path: string) => join(idfFolder(buildDir), path);
  const linkedBytes = statSync(inBuild("xs_esp32.bin")).size;
  const hasWifi = WIFI_MEMBER.test(readFileSync(inBuild("xs_esp32.map"), "latin1"));
  const [app] = readPartitions(readFileSync(inBuild("partition_table/partition-table.bin"))).filter((it) => it.isApp);
  return { linkedBytes, bytes: linkedBytes + (hasWifi ? 0 : WIFI_BYTES), partitionBytes: app.size };
}
