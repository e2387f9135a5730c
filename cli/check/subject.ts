import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FailureResult } from "../../modules/base/failure";
import { DEFAULT_NAMESPACE } from "../../modules/policy/stored";
import { DEFAULT_FOLDER } from "../../simulator/device";
import type { Session } from "../../simulator/session";
import type { DeviceOptions } from "../commands/device-options";

/** A command's result, or its failure. */
export type Answer<Result> = (Result & { readonly error?: undefined }) | FailureResult;

/** A device whose calls have the memory refuses commands meanwhile. */
const BUSY_TRIES = 8;
const BUSY_PAUSE_MS = 500;

function shellWord(text: string): string {
  return /^[\w./:@+=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The device that is being checked: how to ask it, and how its owner would change it. */
export class Subject {
  private commands: readonly string[] = [];

  private constructor(
    readonly session: Session,
    readonly options: DeviceOptions,
    readonly signal: AbortSignal,
  ) {}

  static async meet(session: Session, options: DeviceOptions, signal: AbortSignal): Promise<Subject> {
    const subject = new Subject(session, options, signal);
    subject.commands = (await subject.require<{ commands: string[] }>("help")).commands;
    return subject;
  }

  get isVirtual(): boolean {
    return this.options.port === undefined;
  }

  /** An earlier release has fewer commands, and an app has only those of the parts that it uses. */
  has(command: string): boolean {
    return this.commands.includes(command);
  }

  /** Throws if the device gave no answer of its own, since that says nothing about what was asked. */
  async ask<Result>(command: string, members?: object): Promise<Answer<Result>> {
    for (let tries = 1; ; tries++) {
      this.signal.throwIfAborted();
      const reply = await this.session.request({ command, ...members });
      if (!["Busy", "ReplyDamaged", "Restarted"].includes(reply.code as string)) return reply as Answer<Result>;
      if (reply.code === "Restarted" || tries === BUSY_TRIES) throw new Error(String(reply.error));
      await sleep(BUSY_PAUSE_MS);
    }
  }

  /** For a command that a working device never refuses. */
  async require<Result>(command: string): Promise<Result> {
    const answer = await this.ask<Result>(command);
    if (answer.error !== undefined) throw new Error(`The device refused the command ${command}: ${answer.error}`);
    return answer;
  }

  /** The command line of `porthole` for this same device. */
  commandLine(name: string): string {
    const { port, device } = this.options;
    if (port !== undefined) return `porthole ${name} --port ${shellWord(port)}`;
    return `porthole ${name}${device === DEFAULT_FOLDER ? "" : ` --device ${shellWord(device)}`}${this.namespace}`;
  }

  /** The end of a sentence of advice, for a change that the console makes. */
  type(line: string): string {
    return `type \`${line}\` in \`${this.commandLine("console")}\``;
  }

  /** The same for a change that takes an option of `nvs set`. */
  edit(option: string): string {
    const image = shellWord(join(this.options.device, "nvs.bin"));
    const command = this.isVirtual ? `porthole nvs set ${image}${this.namespace}` : this.commandLine("provision");
    return `run \`${command} ${option}\``;
  }

  /** The same for one entry of a list. Firmware from before `add` and `remove` also lacks `test_storage`. */
  editList(list: "allowlist" | "blocklist" | "app_hosts", action: "add" | "remove", entry: string): string {
    if (this.has("test_storage")) return this.type(`${list} ${action} ${entry}`);
    const word = { allowlist: "allow", blocklist: "block", app_hosts: "app-hosts" }[list];
    return this.edit(`--${action}-${word} ${shellWord(entry)}`);
  }

  private get namespace(): string {
    const { namespace = DEFAULT_NAMESPACE } = this.options;
    return namespace === DEFAULT_NAMESPACE ? "" : ` --namespace ${shellWord(namespace)}`;
  }
}
