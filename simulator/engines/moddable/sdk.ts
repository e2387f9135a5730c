import { existsSync } from "node:fs";
import { join } from "node:path";

const HOW_TO_GET_IT =
  "Install the Moddable SDK and build its tools, as its guide " +
  "(https://github.com/Moddable-OpenSource/moddable, 'Getting Started') describes, then set MODDABLE to its folder.";

export interface Sdk {
  readonly root: string;
  /** The folder of `mcconfig`, `mcsim` and the other tools. */
  readonly tools: string;
}

/** The SDK at `$MODDABLE`. Throws an error that says how to get one. */
export function findSdk(): Sdk {
  const root = process.env.MODDABLE;
  if (!root) throw new Error(`MODDABLE is not set. ${HOW_TO_GET_IT}`);
  if (process.platform !== "linux") throw new Error("Porthole drives the Moddable simulator on Linux only.");
  const tools = join(root, "build/bin/lin/release");
  const missing = ["mcconfig", "mcsim"].find((tool) => !existsSync(join(tools, tool)));
  if (missing) throw new Error(`There is no ${missing} in ${tools}. ${HOW_TO_GET_IT}`);
  return { root, tools };
}
