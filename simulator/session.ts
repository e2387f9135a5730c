import { randomInt } from "node:crypto";
import { writeValue } from "../modules/base/json/stream";
import type { AppConfig } from "./app";
import { VirtualDevice } from "./device";
import type { Engine, EngineListener, EngineOptions, StartEngine } from "./engines/engine";
import { POWER_CUT } from "./faults/faults";
import { parseLine } from "./json-text";

// Loaded on demand, so that a call on Node does not pay for the others' tooling.
/* eslint-disable @typescript-eslint/no-require-imports */
const ENGINES = {
  node: (): StartEngine => require("./engines/node").startNodeEngine,
  xs: (): StartEngine => require("./engines/xs/engine").startXsEngine,
  moddable: (): StartEngine => require("./engines/moddable/engine").startModdableEngine,
};

export type EngineName = keyof typeof ENGINES;
export const ENGINE_NAMES = Object.keys(ENGINES) as EngineName[];

export interface SessionOptions extends AppConfig {
  readonly folder: string;
  readonly engine?: EngineName;
  readonly flashBytes?: number;
  readonly addresses?: EngineOptions["addresses"];
  readonly roots?: string;
  readonly onNotice?: (text: string) => void;
}

export type DeviceEvent =
  | { readonly type: "step"; readonly text: string; readonly ms: number }
  | { readonly type: "progress"; readonly bytes: number; readonly total?: number };

export interface RequestOptions {
  readonly onEvent?: (event: DeviceEvent) => void;
  /** Cancels a tool call. */
  readonly signal?: AbortSignal;
}

export type Reply = Record<string, unknown>;

interface Pending extends RequestOptions {
  resolve(result: Reply): void;
  reject(error: Error): void;
}

interface Message {
  id?: string | number;
  event?: DeviceEvent;
  result?: Reply;
}

/** Someone who speaks the console's own lines. */
export interface Operator {
  onMessage(message: Message): void;
  onStop(error: Error): void;
}

/** A virtual device running on an engine, or a board, spoken to through its console. */
export class Session {
  private engine!: Engine;
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  private output = "";
  private crash?: Error;
  private operator?: Operator;

  private constructor(readonly device?: VirtualDevice) {}

  static async start(options: SessionOptions): Promise<Session> {
    const { namespace, allow, appHosts, policy, faults, resolve, staysOn } = options;
    const { addresses = {}, onNotice = () => {} } = options;
    const device = new VirtualDevice(options.folder, options.flashBytes);
    const session = new Session(device);
    try {
      session.engine = await ENGINES[options.engine ?? "node"]()({
        device,
        app: { namespace, allow, appHosts, policy, faults, resolve, staysOn, instance: device.instance },
        addresses,
        roots: options.roots,
        ...session.listener(onNotice),
      });
    } catch (error) {
      device.close();
      throw error;
    }
    return session;
  }

  /** With a device that is running already. */
  static async join(
    connect: (listener: EngineListener) => Promise<Engine>,
    onNotice: EngineListener["onNotice"],
  ): Promise<Session> {
    const session = new Session();
    // It may still be answering an earlier session.
    session.nextId = randomInt(1e6, 1e9);
    session.engine = await connect(session.listener(onNotice));
    return session;
  }

  /** Sends one console request, without its `id`, and gives the result. Rejects only if the engine has stopped. */
  request(message: object, options: RequestOptions = {}): Promise<Reply> {
    const id = this.nextId++;
    const cancel = (): void => void this.request({ command: "cancel", call: id }).catch(() => {});
    options.signal?.addEventListener("abort", cancel);
    return new Promise<Reply>((resolve, reject) => {
      if (this.crash) throw this.crash;
      this.pending.set(id, { ...options, resolve, reject });
      // The id goes first, where the device finds it even in a line that it refuses to parse.
      let line = "";
      writeValue(Object.assign({ id }, message, { id }), { writeText: (text) => !!(line += text) });
      this.engine.send(`${line}\n`);
    }).finally(() => options.signal?.removeEventListener("abort", cancel));
  }

  /** Hands the console to `operator`, and gives the way to send it a line. `request` must not be used afterwards. */
  attach(operator: Operator): (line: string) => void {
    this.operator = operator;
    return (line) => this.engine.send(`${line}\n`);
  }

  async close(): Promise<void> {
    try {
      await this.engine.stop();
    } finally {
      this.fail(new Error("The device has stopped."));
      this.device?.close();
    }
  }

  private listener(onNotice: EngineListener["onNotice"]): EngineListener {
    return { onOutput: (text) => this.read(text), onCrash: (error) => this.fail(error), onNotice };
  }

  private read(text: string): void {
    if (this.crash) return;
    const [heard, afterCut] = text.split(POWER_CUT);
    const lines = heard.split("\n");
    lines[0] = this.output + lines[0];
    this.output = lines.pop() as string;
    for (const line of lines) {
      const message = parseLine<Message>(line);
      const { event, result = {} } = message;
      const id = message.id as number;
      this.operator?.onMessage(message);
      const request = this.pending.get(id);
      if (event) request?.onEvent?.(event);
      else if (this.pending.delete(id)) request?.resolve(result);
    }
    if (afterCut !== undefined) this.fail(new Error("The power was cut. The next command boots the device again."));
  }

  private fail(error: Error): void {
    this.crash ??= error;
    for (const request of this.pending.values()) request.reject(error);
    this.pending.clear();
    this.operator?.onStop(error);
  }
}
