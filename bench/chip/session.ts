// One device on the emulated core, and the calls that a row makes on it.
import type { Board } from "../../test/chip/rig/boards";
import { boot, type Device, provision } from "../../test/chip/rig/device";
import type { Meters } from "../../test/chip/rig/messages";
import { http, serve, trusting } from "../../test/chip/rig/servers";
import { concat } from "../../test/support/bytes";
import type { Issued } from "../../test/support/certificates";
import { assertHas } from "../../test/support/fake-device";
import { ALLOWLIST, replyHead } from "../exchanges";
import type { Options } from "../figure";

export interface Job {
  readonly tool: string;
  readonly input: object;
  readonly type: string;
  readonly body: string | Uint8Array;
  readonly encoding?: string;
  /** Calls that prepare the device, and are not measured. */
  readonly after?: Job[];
  /** The input has no URL. */
  readonly isLocal?: boolean;
  /** Part of the result, so that a call that failed early is never taken for a fast one. */
  readonly expected: object;
}

interface Setting {
  readonly board?: Board;
  /** The server's options. */
  readonly tls?: object;
  readonly roots?: Issued[];
  /** More options of `porthole nvs set`. */
  readonly keys?: string[];
}

export class Session {
  private reply: Uint8Array = new Uint8Array();

  private constructor(
    readonly device: Device,
    private readonly options: Options,
  ) {}

  static async open(options: Options, { board, tls, roots, keys = [] }: Setting = {}): Promise<Session> {
    const device = await boot({ board, flash: await provision("--allow", ALLOWLIST, ...trusting(roots), ...keys) });
    const session = new Session(device, options);
    serve(device, () => session.reply, tls);
    return session;
  }

  /** Has the server give the job's reply from now on. Gives its length. */
  prepare({ type, body, encoding }: Job): number {
    const bytes = concat(body);
    const head = replyHead(type, bytes.length);
    this.reply = concat(encoding ? head.replace("\r\n", `\r\nContent-Encoding: ${encoding}\r\n`) : head, bytes);
    return this.reply.length;
  }

  /** A whole console call: from the line's first byte to the result's last. */
  async call(label: string, job: Job): Promise<Meters> {
    for (const earlier of job.after ?? []) await this.run(label, earlier);
    return this.measure(label, () => this.run(label, job));
  }

  /** How much of the body the session's first call took: a reader stops once it has its answer. */
  async bytesRead(): Promise<number> {
    const { entries } = await this.device.send({ command: "audit", from: 0 });
    return entries[0].bytes;
  }

  private async run(label: string, job: Job): Promise<void> {
    const { tool, input, expected, isLocal } = job;
    const target = isLocal ? {} : { url: http("/v1/items?page=2"), timeout_ms: 120_000 };
    this.prepare(job);
    assertHas(await this.device.call(tool, { ...target, ...input }), expected, label);
  }

  async measure(label: string, work: () => Promise<unknown>): Promise<Meters> {
    if (!this.options.profile) return (await this.device.measure(work)).meters;
    const { meters, profile } = await this.device.profile(work);
    console.log(`\n${label}\n${profile}`);
    return meters;
  }
}
