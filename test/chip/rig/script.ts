import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findSdk } from "../../../simulator/engines/moddable/sdk";
import { scratchFolder } from "../../support/loopback";
import { atomsOf } from "../../support/xsb";
import { words } from "./messages";

/** What probes/script.c takes. The script may use the built-ins that the firmware does, and `importNow`. */
export function compileScript(source: string) {
  const folder = scratchFolder();
  const path = join(folder, "script.js");
  // The firmware has been stripped of what declares a program's own variables.
  writeFileSync(path, `"use strict"; (({ importNow }) => {\n${source}\n})(this.default);`);
  execFileSync(join(findSdk().tools, "xsc"), [path, "-p", "-e", "-o", folder]);
  const atoms = atomsOf(readFileSync(join(folder, "script.xsb")));
  const [symbols, code] = [atoms.get("SYMB")!, atoms.get("CODE")!];
  return Buffer.concat([words(symbols.length), symbols, code]);
}
