// Names the samples of probes/profile.c.
import { execFileSync } from "node:child_process";
import type { Firmware } from "./build";
import { ToDriver } from "./messages";

const SHOWN = 48;

type Named = [address: number, name: string];

export class Profile {
  private readonly modules: Named[] = [];
  private readonly functions: Named[] = [];
  private readonly samples: [native: number, bytecode: number][] = [];

  constructor(private readonly firmware: Firmware) {}

  onMessage(kind: ToDriver, content: Buffer) {
    const named = (): Named => [content.readUInt32LE(), String(content.subarray(4))];
    if (kind === ToDriver.Module) this.modules.push(named());
    if (kind === ToDriver.Function) this.functions.push(named());
    if (kind !== ToDriver.Samples) return;
    for (let at = 0; at < content.length; at += 8)
      this.samples.push([content.readUInt32LE(at), content.readUInt32LE(at + 4)]);
  }

  /** Two tables of the same samples. A closure counts for the function before it, and a built-in for its caller. */
  toString() {
    const symbols = String(execFileSync(`${this.firmware.toolPrefix}nm`, [this.firmware.elf], { maxBuffer: Infinity }));
    const nativeAt = finder(
      Array.from(symbols.matchAll(/^(\w+) [TtWw] (\w\S*)$/gm), ([, at, name]) => [parseInt(at, 16), name]),
    );
    const [moduleAt, functionAt] = [
      finder(this.modules),
      finder([...this.modules.map(([at]): Named => [at, ""]), ...this.functions]),
    ];
    const script = (at) =>
      at ? `${moduleAt(at).replace(/^porthole\/|\.xsb$/g, "")} ${functionAt(at)}` : "(no script)";
    return [
      "by native function",
      ...shares(this.samples.map(([native]) => nativeAt(native))),
      "by script function",
      ...shares(this.samples.map(([, bytecode]) => script(bytecode))),
    ].join("\n");
  }
}

/** Finds the name that starts last at or before an address. */
function finder(names: Named[]) {
  const sorted = names.toSorted(([a], [b]) => a - b);
  const known = new Map<number, string>();
  return (address: number) => {
    if (!known.has(address)) known.set(address, sorted.findLast(([at]) => at <= address)![1]);
    return known.get(address)!;
  };
}

function shares(names: string[]) {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const top = [...counts].sort(([, a], [, b]) => b - a).slice(0, SHOWN);
  return top.map(([name, count]) => `${((100 * count) / names.length).toFixed(1).padStart(7)}%  ${name}`);
}
