import { bundleModule } from "../bundle";
import type { Engine, EngineOptions } from "../engine";
import { sourcePath } from "../sources";
import { buildGenerated } from "./build";
import { runOnDevice } from "./engine";

const APP = "simulator/engines/moddable/app";
const VIRTUAL = "porthole/moddable/virtual/port";
/** The SDK runs the modules of this folder before `main`. */
const SETUP = "setup/porthole";

/** The app of `manifest` in mcsim. Its `createPorts` and `startDevice` get the virtual device's settings, files and console. */
export async function startOwnApp(manifest: string, options: EngineOptions): Promise<Engine> {
  const external = ["porthole-link", "timer"];
  const code = {
    [VIRTUAL]: await bundleModule(`export { default } from "./${APP}/virtual.js";`, { external }),
    [SETUP]: `import virtual from "${VIRTUAL}";\nexport default virtual.setUp;\n`,
  };
  const additions = { include: [manifest, sourcePath(`${APP}/link.json`)], preload: [VIRTUAL, SETUP] };
  const onCompile = (): void => options.onNotice(`Building ${manifest} for the Moddable simulator.`);
  const { binary } = await buildGenerated(manifest, code, additions, { onCompile });
  return runOnDevice(binary, options);
}
