import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { sourcePath } from "../sources";

/** The Mbed TLS that a desktop build would use: its prefix, if there is one, and a name that changes when it does. */
export function findMbedTls(): { stamp: string; prefix?: string } {
  const folder = sourcePath("hosts/moddable/tls/build");
  const args = ["-s", "-f", join(folder, "desktop.mk"), `PORTHOLE_TLS=${folder}`, "porthole-mbedtls"];
  const [stamp, prefix] = execFileSync("make", args, { encoding: "utf8" }).trim().split(" ");
  return { stamp, prefix };
}
