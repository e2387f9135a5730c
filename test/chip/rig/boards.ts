// The memory of the chips that the rig plays. docs/emulated-core.md says where the figures come from.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findSdk } from "../../../simulator/engines/moddable/sdk";
import { sourcePath } from "../../../simulator/engines/sources";
import { scratchFolder } from "../../support/loopback";

export interface Board {
  readonly name: string;
  /** The heap's regions in bytes. The firmware's static data comes out of the first. */
  readonly heapRegions: readonly number[];
  /** XS's settings, in the order of `xsCreation`, where they are not the build's own. */
  creation?(): number[];
}

const KB = 1024;

/** An allowance for the Wi-Fi driver and the system's tasks, which the rig does not run. */
export const SYSTEM_BYTES = 56 * KB;

/** The smallest XS stack that `createPorts` takes in an app with no reader of documents. */
export const LEAST_STACK_SLOTS = 384;

export const C3: Board = { name: "an ESP32-C3", heapRegions: [156 * KB, 113 * KB, 10 * KB, 7 * KB] };

let classicCreation: number[] | undefined;

/** The C3's code with a classic ESP32's memory. That chip has another instruction set, and larger stack frames. */
export const CLASSIC: Board = {
  name: "a model of a classic ESP32",
  heapRegions: [170 * KB, 111 * KB, 14 * KB, 6 * KB],
  creation: () => (classicCreation ??= creationFor("esp32/nodemcu")),
};

export const BOARDS = [C3, CLASSIC];

/** What the firmware's manifest gives `platform`. Without `-m`, `mcconfig` only writes the makefile. */
function creationFor(platform: string) {
  const out = scratchFolder();
  const args = ["-p", platform, "-t", "build", "-o", out, sourcePath("hosts/firmware/manifest.json")];
  execFileSync(join(findSdk().tools, "mcconfig"), args);
  const makefile = readdirSync(out, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith("makefile"))!;
  const fields = /^CREATION = -c (.*)/m.exec(readFileSync(join(out, makefile), "utf8"))![1].split(",");
  // One field is the name of the main module, which `xsCreation` lacks.
  return fields.map(Number).filter(Number.isInteger);
}
