import { quote } from "../base/failure";
import { bracketIpv6 } from "../base/url/host";
import type { PolicyOwner } from "./layer";
import { checkReachable } from "./list";
import { type Pattern, parsePattern } from "./pattern";
import type { Level } from "./rules";
import { badPolicy, readEntries, readEntry, readObject } from "./spec";

export type Phase = "baseline" | "run" | "evaluation";
export type PhaseTarget = string | { readonly host: string; readonly port?: number };
export type PhasePolicy =
  | "public"
  | "no-network"
  | { readonly network_mode: "public" | "no-network" }
  | { readonly network_mode: "allowlist"; readonly allowed_hosts: readonly PhaseTarget[] }
  | { readonly network_mode: "denylist"; readonly denied_hosts: readonly PhaseTarget[] };
export type PhaseSource = { readonly [P in Phase as `${P}_network_policy`]?: PhasePolicy };
export type PhaseSpec = { readonly [S in "override" | "task" | "recipe"]?: PhaseSource };

const MAX_NESTED_PHASES = 16;
const RANGE = /^([\d.]+|\[?[\da-f]*:[\da-f:.]+\]?)\/\d+$/i;
const PHASES = Object.freeze(["baseline", "run", "evaluation"]);
const PHASE_KEYS = Object.freeze(PHASES.map((phase) => `${phase}_network_policy`));
const SOURCES = Object.freeze(["override", "task", "recipe"]);

function parseTarget(value: unknown, what: string): Pattern {
  if (typeof value === "object") {
    const { host, port } = readObject(value, `An entry of ${what}`, ["host", "port"]);
    const name = readEntry(host, what);
    value = (port ?? undefined) === undefined ? name : `${bracketIpv6(name)}:${port}`;
  }
  const entry = readEntry(value, what);
  if (entry.includes("/") && !RANGE.test(entry)) {
    const host = entry.split("://").pop()?.split("/")[0] ?? "";
    throw badPolicy(`Bad entry ${quote(entry)}: a phase takes no scheme or path.`, `Write ${quote(host)}.`);
  }
  return parsePattern(entry, "exact");
}

function parseLevel(value: unknown, name: string, ipv6: boolean): Level {
  const spec = typeof value === "string" ? { network_mode: value } : (value as Record<string, unknown>);
  const mode = spec.network_mode;
  const key = mode === "allowlist" ? "allowed_hosts" : mode === "denylist" ? "denied_hosts" : undefined;
  if (!key && mode !== "public" && mode !== "no-network") {
    const found = mode === undefined ? "no network_mode" : `the unknown network_mode ${quote(String(mode))}`;
    throw badPolicy(`The ${name} has ${found}.`, "Use public, no-network, allowlist or denylist.");
  }
  readObject(spec, `The ${name}`, key ? ["network_mode", key] : ["network_mode"]);
  if (!key) return { name, allowed: mode === "public" ? undefined : [] };
  const patterns = readEntries(spec[key], key).map((target) => parseTarget(target, key));
  if (mode === "denylist") return { name, blocked: patterns };
  return { name, allowed: patterns.map((it) => checkReachable(it, ipv6)) };
}

function checkPhase(phase: Phase): Phase {
  if (PHASES.includes(phase)) return phase;
  throw badPolicy(`${quote(String(phase))} is not a phase.`, `Use ${PHASES.join(", ")}.`);
}

/** The device's phase, and the restriction that each phase adds. */
export class Phases {
  private levels?: (Level | undefined)[];
  private base: Phase = "run";
  private entered?: { phase: Phase }[];

  /** @internal */
  constructor(private readonly owner: PolicyOwner) {}

  /** Replaces every phase's policy. A bad `spec` throws and changes nothing. */
  configure(spec: PhaseSpec): void {
    const sources = readObject(spec, "The phase policy", SOURCES);
    const levels: (Level | undefined)[] = [];
    for (const source of SOURCES) {
      const policies = readObject(sources[source] ?? {}, source, PHASE_KEYS);
      PHASES.forEach((phase, index) => {
        const value = policies[PHASE_KEYS[index]] ?? undefined;
        if (value === undefined) return;
        // Parsed even when outranked: a mistake should show now, not when the override goes.
        const level = parseLevel(value, `${phase} phase (${source})`, this.owner.ipv6);
        levels[index] ??= level;
      });
    }
    this.levels = levels;
    this.owner.changed();
  }

  get current(): Phase {
    return this.entered?.at(-1)?.phase ?? this.base;
  }

  /** @internal */
  get level(): Level | undefined {
    return this.levels?.[PHASES.indexOf(this.current)];
  }

  /** Sets the phase that holds outside `during`. */
  set(phase: Phase): void {
    this.base = checkPhase(phase);
    this.owner.changed();
  }

  /** Runs `action` under `phase`. However it ends, and in whatever order others do, its phase goes with it. */
  async during<T>(phase: Phase, action: () => T | Promise<T>): Promise<T> {
    const entry = { phase: checkPhase(phase) };
    const entered = (this.entered ??= []);
    if (entered.length >= MAX_NESTED_PHASES) throw badPolicy("Too many phases are nested.", "Let some end first.");
    entered.push(entry);
    try {
      this.owner.changed();
      return await action();
    } finally {
      entered.splice(entered.indexOf(entry), 1);
      this.owner.changed();
    }
  }
}
