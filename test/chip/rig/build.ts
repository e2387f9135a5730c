// Links the objects of a user's ESP32-C3 build with the stand-ins.
import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { withLock } from "../../../nvs/lock";
import { cacheFolder, digest } from "../../../simulator/engines/cache";

export interface Firmware {
  readonly elf: string;
  readonly partitionTable: string;
  /** What the names of the build's binutils start with. */
  readonly toolPrefix: string;
}

const STAND_INS = join(__dirname, "../stand-ins");
const PROBES = join(__dirname, "../probes");

/** ESP-IDF's components that run for real. Whatever else the firmware calls needs a stand-in, or the link fails. */
const REAL_COMPONENTS = ["main", "lwip", "nvs_flash", "heap", "mbedtls", "esp_common"];

const HOW_TO_BUILD =
  "The rig needs a release build of hosts/firmware for the ESP32-C3. In that folder, run\n" +
  "  mcconfig -m -p esp32/esp32c3 -t build\n" +
  "and then\n" +
  "  npm run test:chip -- $MODDABLE/build/tmp/esp32/esp32c3/release/firmware";

/** Where ESP-IDF works, in the folder that `mcconfig` builds an app in. */
export const idfFolder = (buildDir: string) => resolve(buildDir, "xsProj-esp32c3/build");

/** Links a build, and has every device boot it: those of this process, and of the processes that it starts. */
export async function useBuild(buildDir: string | undefined) {
  process.env.PORTHOLE_CHIP_FIRMWARE = JSON.stringify(await linkFirmware(buildDir));
}

export async function linkFirmware(buildDir: string | undefined): Promise<Firmware> {
  if (!buildDir) throw new Error(HOW_TO_BUILD);
  const build = idfFolder(buildDir);
  const inBuild = (path: string) => {
    if (!fs.existsSync(join(build, path))) throw new Error(`There is no ${join(build, path)}.\n${HOW_TO_BUILD}`);
    return join(build, path);
  };
  const compile = commandForMain(inBuild("compile_commands.json"));
  if (/-Dmx(Debug|Instrument)/.test(compile)) throw new Error(`That is a build for the debugger.\n${HOW_TO_BUILD}`);
  const toolPrefix = compile.split(" ")[0].replace(/gcc$/, "");
  const archives = [
    inBuild("xs_esp32c3.a"),
    ...REAL_COMPONENTS.flatMap((name) => filesIn(inBuild(`esp-idf/${name}`), ".a")),
  ];

  const folder = cacheFolder("chip", digest(build));
  const elf = join(folder, "firmware.elf");
  const shell = (command: string, ...args: string[]) =>
    promisify(execFile)("sh", ["-c", `${command} "$@"`, "sh", ...args], { cwd: build }).catch((error) => {
      throw new Error(`The stand-ins did not build with the firmware:\n${error.stderr || error.message}`);
    });

  await withLock(folder, async () => {
    const sources = [...filesIn(STAND_INS, ".c", ".S"), ...filesIn(PROBES, ".c")];
    const sdk = /-I(\S+)\/xs\/includes/.exec(compile)![1];
    const objects = sources.map((source) => join(folder, `${basename(source)}.stand-in.o`));
    for (const [at, source] of sources.entries()) {
      if (isNewer(objects[at], [source, join(STAND_INS, "rig.h"), inBuild("config/sdkconfig.h")])) continue;
      await shell(compile, ...xsOptions(sdk), `-I${STAND_INS}`, "-c", source, "-o", objects[at]);
    }
    await shell(
      compile,
      ...["-nostartfiles", "-T", join(STAND_INS, "memory.ld"), "-Wl,--gc-sections", "-o", `${elf}.new`],
      ...linkOptions(objects, archives, `${toolPrefix}nm`),
      ...[...objects, "-Wl,--start-group", ...archives, "-lm", "-Wl,--end-group"],
    );
    // Another run may be booting from the last link.
    fs.renameSync(`${elf}.new`, elf);
  });
  return {
    elf,
    partitionTable: inBuild("partition_table/partition-table.bin"),
    toolPrefix,
  };
}

/** The build's own compiler, options and include paths, so that the stand-ins see the headers that the firmware saw. */
function commandForMain(database: string): string {
  const commands = JSON.parse(fs.readFileSync(database, "utf8"));
  return commands
    .find(({ file }) => file.endsWith("/main/main.c"))
    .command.replace(/ -o .*| -fdiagnostics-color=always/g, "");
}

/** What the SDK's makefile adds for C that reads XS's own structures. */
function xsOptions(sdk: string) {
  return ["-D__ets__", "-DmxUseDefaultSharedChunks=1", `-I${sdk}/xs/sources`];
}

/** A function named `__wrap_X` takes the calls of X; and one that ESP-IDF runs at start-up has no caller to pull it in. */
function linkOptions(objects: string[], archives: string[], nm: string) {
  const files = [...objects, ...archives];
  const symbols = execFileSync(nm, ["--defined-only", ...files], { maxBuffer: Infinity, stdio: "pipe" }).toString();
  return [
    ...Array.from(symbols.matchAll(/ T __wrap_(\w+)$/gm), ([, name]) => `-Wl,--wrap=${name}`),
    ...Array.from(symbols.matchAll(/ T (\w+_include_impl)$/gm), ([, name]) => `-Wl,--undefined=${name}`),
  ];
}

function filesIn(folder: string, ...endings: string[]) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => endings.some((ending) => name.endsWith(ending))).map((name) => join(folder, name));
}

function isNewer(product: string, sources: string[]) {
  const madeAt = fs.statSync(product, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return sources.every((source) => fs.statSync(source).mtimeMs < madeAt);
}
