// A board's flash, through Espressif's esptool.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { writeNewFile } from "./file";
import { hex } from "./format";
import { Region } from "./partition-table";
import { findScratch, makeScratch, removeScratch } from "./scratch";

export interface BoardOptions {
  readonly port: string;
  readonly baud?: number;
  readonly env: NodeJS.ProcessEnv;
  /** Told each command before it runs. */
  announce(command: string): void;
}

/** Version 5 is `esptool`; older ones may only be `esptool.py`. */
const PROGRAMS = ["esptool", "esptool.py"];
const FIRST_VERSION_WITH_HYPHENS = 5;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const MAX_QUOTED_LINES = 4;
const SCRATCH_PREFIX = "porthole-flash-";

export class Board {
  private inBootloader = false;

  private constructor(
    private readonly program: string,
    private readonly version: number,
    private readonly options: BoardOptions,
  ) {}

  /** Finds esptool. The port is not opened yet. */
  static async at(options: BoardOptions): Promise<Board> {
    for (const program of PROGRAMS) {
      const output = await run(program, ["version"], options.env);
      if (output === undefined) continue;
      const version = /(\d+)\.\d+/.exec(output)?.[1];
      return new Board(program, Number(version ?? 0), options);
    }
    throw new Error("Espressif's esptool is not on PATH. Install it, for example with `pip install esptool`.");
  }

  /** Leaves the board in its bootloader, or the firmware could store a key that a later write would undo. */
  async read({ offset, size }: Region): Promise<Buffer> {
    return withScratchFile(async (file) => {
      await this.esptool(["--after", this.spell("no-reset"), this.spell("read-flash"), hex(offset), hex(size), file]);
      this.inBootloader = true;
      const bytes = readFileSync(file);
      if (bytes.length !== size) throw new Error(`esptool read ${bytes.length} bytes of ${size}.`);
      return bytes;
    });
  }

  /** esptool compares a hash of what it wrote, then restarts the board. */
  async write(offset: number, bytes: Buffer): Promise<void> {
    // After a failed write the firmware must not start: it would erase what it cannot read.
    this.inBootloader = false;
    await withScratchFile((file) => {
      writeNewFile(file, bytes);
      return this.esptool([this.spell("write-flash"), hex(offset), file]);
    });
  }

  /** Lets the firmware run again, if a read has stopped it. */
  async release(): Promise<void> {
    if (this.inBootloader) await this.esptool(["--after", this.spell("hard-reset"), this.spell("read-mac")]);
    this.inBootloader = false;
  }

  private spell(word: string): string {
    return this.version >= FIRST_VERSION_WITH_HYPHENS ? word : word.replace("-", "_");
  }

  private async esptool(operation: string[]): Promise<void> {
    const { port, baud, env, announce } = this.options;
    const args = ["--port", port, ...(baud ? ["--baud", String(baud)] : []), ...operation];
    announce([this.program, ...args].join(" "));
    if ((await run(this.program, args, env)) === undefined) throw new Error(`${this.program} is no longer on PATH.`);
  }
}

/** The program's output, or undefined if there is no such program. */
function run(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return new Promise((done, fail) => {
    execFile(program, args, { env, maxBuffer: MAX_OUTPUT_BYTES }, (error, stdout, stderr) => {
      if (!error) return done(stdout);
      if (error.code === "ENOENT") return done(undefined);
      const lines = stripVTControlCharacters(stderr.trim() || stdout).match(/\S.*/g) ?? [error.message];
      fail(new Error(`${program} failed: ${lines.slice(-MAX_QUOTED_LINES).join(" ")}`));
    });
  });
}

/** The file's folder is the owner's alone, whatever mode esptool gives the file. */
async function withScratchFile<T>(use: (file: string) => Promise<T>): Promise<T> {
  const root = resolve(tmpdir());
  for (const { path, isAbandoned } of findScratch(root, SCRATCH_PREFIX)) if (isAbandoned) removeScratch(path);
  const folder = makeScratch(root, SCRATCH_PREFIX);
  try {
    return await use(join(folder, "flash.bin"));
  } finally {
    removeScratch(folder);
  }
}
