import { randomInt } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import { cancelled, quote, toResult } from "../../modules/base/failure";
import type { Engine, EngineListener } from "../../simulator/engines/engine";
import { escapeDelete, hear, type Id, idOf, objectIn } from "./lines";
import { Pacer } from "./pacer";
import { openWire, type Wire } from "./wire";

/** With a cancellation and some pings, the firmware's 7,168-byte buffer holds this much while its script is busy. */
const MAX_UNANSWERED_BYTES = 6144;
/** The console queues no more calls. */
const MAX_UNANSWERED_LINES = 8;
/** A reply has 65,535 bytes of body, each of which may take six to escape. */
const MAX_LINE_CHARS = 1024 * 1024;
/** A quiet board is asked for its status this many times before it is given up on. */
const PINGS = 10;
const GOODBYE_MS = 1000;

export const DEFAULT_SILENCE_MS = 20_000;

interface Request {
  readonly line: string;
  readonly id: Id;
}

interface Status {
  readonly uptime_ms?: unknown;
  readonly status_count?: unknown;
}

/** Over the chip's own USB port, nothing else may show it. The uptime alone would miss a restart soon after another. */
function hasRestarted(before: Status, now: Status): boolean {
  return Number(now.status_count) <= Number(before.status_count) || Number(now.uptime_ms) < Number(before.uptime_ms);
}

function lostReply(code: string, error: string): object {
  return { error, code, retryable: false, hint: "The call may have been carried out. Check before you repeat it." };
}

/** A running device's console, as an engine. Every line that it is sent gets one reply, or the engine stops. */
export class Board implements Engine {
  private wire!: Wire;
  private pacer!: Pacer;
  private readonly decoder = new StringDecoder();
  private readonly pingId = `ping-${randomInt(1e9)}`;
  private readonly queued: Request[] = [];
  private readonly unanswered: Request[] = [];
  private state: "greeting" | "ready" | "stopped" = "greeting";
  private onGreeted?: (error?: Error) => void;
  private timer?: NodeJS.Timeout;
  private quietTicks = 0;
  private lastStatus?: Status;
  private partial = "";
  private lastNoise?: string;

  private constructor(
    private readonly name: string,
    private readonly silenceMs: number,
    private readonly listener: EngineListener,
  ) {}

  /** Resolves once the console has answered. */
  static async connect(name: string, silenceMs: number, listener: EngineListener): Promise<Board> {
    const board = new Board(name, silenceMs, listener);
    const onEnd = (): void => board.fail(`${name} was closed: the board was unplugged, or has restarted.`);
    board.wire = await openWire(name, { onData: (bytes) => board.read(bytes), onEnd });
    board.pacer = new Pacer(board.wire, onEnd);
    board.timer = setInterval(() => board.tick(), silenceMs / PINGS);
    const error = await new Promise<Error | undefined>((resolve) => {
      board.onGreeted = resolve;
      board.ping();
    });
    board.onGreeted = undefined;
    if (!error) return board;
    await board.stop();
    throw error;
  }

  send(text: string): void {
    const line = escapeDelete(text.trim());
    const fields = objectIn(line);
    const request = { line, id: idOf(fields) };
    if (fields?.command === "cancel") return this.cancel(request, fields.call as Id);
    this.queued.push(request);
    this.advance();
  }

  /** Cancels this program's calls, which nobody would read the replies to. */
  async stop(): Promise<void> {
    const calls = this.state === "ready" ? this.unanswered.filter(({ id }) => id !== undefined) : [];
    this.state = "stopped";
    clearInterval(this.timer);
    for (const { id } of calls) this.pacer.write(JSON.stringify({ id: this.pingId, command: "cancel", call: id }));
    await Promise.race([this.pacer.written(), sleep(GOODBYE_MS, undefined, { ref: false })]);
    this.pacer.clear();
    await this.wire.close();
  }

  /** It passes the queue, where it would wait for the very call that it is to end. */
  private cancel(request: Request, call: Id): void {
    for (const dropped of this.queued.filter(({ id }) => call === undefined || id === call)) {
      this.queued.splice(this.queued.indexOf(dropped), 1);
      this.answer(dropped, toResult(cancelled()));
    }
    if (this.state === "ready") this.transmit(request);
    else this.queued.push(request);
  }

  private advance(): void {
    const { queued, unanswered } = this;
    while (this.state === "ready" && queued.length && unanswered.length < MAX_UNANSWERED_LINES) {
      const bytes = [...unanswered, queued[0]].reduce((sum, { line }) => sum + Buffer.byteLength(line) + 1, 0);
      if (unanswered.length && bytes > MAX_UNANSWERED_BYTES) return;
      this.transmit(queued.shift() as Request);
    }
  }

  private transmit(request: Request): void {
    this.unanswered.push(request);
    this.pacer.write(request.line);
  }

  private answer({ id }: Request, result: object): void {
    this.listener.onOutput(`${JSON.stringify({ id, result })}\n`);
  }

  private ping(): void {
    this.pacer.write(JSON.stringify({ id: this.pingId, command: "status" }));
  }

  private tick(): void {
    if (this.state === "ready" && (!this.unanswered.length || this.pacer.isWriting)) this.quietTicks = 0;
    else if (++this.quietTicks >= PINGS) this.fail(this.silence());
    else if (this.state === "greeting" || this.quietTicks > 1) this.ping();
  }

  private silence(): string {
    const said = this.lastNoise ? ` The last that it wrote was ${quote(this.lastNoise)}.` : "";
    const advice = this.onGreeted ? " Check that it runs a release build of Porthole's firmware." : "";
    return `The board on ${this.name} has not answered for ${this.silenceMs / 1000} s.${said}${advice}`;
  }

  private read(bytes: Buffer): void {
    const lines = (this.partial + this.decoder.write(bytes)).split("\n");
    this.partial = (lines.pop() as string).slice(-MAX_LINE_CHARS);
    // A long reply takes a while. Logs do not show that the console is alive.
    if (this.state === "ready" && this.partial.startsWith("{")) this.quietTicks = 0;
    for (const line of lines) if (this.state !== "stopped") this.take(line);
  }

  private take(line: string): void {
    const heard = hear(line);
    if (heard.kind === "noise") return void (this.lastNoise = heard.text || this.lastNoise);
    if (heard.kind === "boot") return this.restarted();
    if (heard.id === this.pingId) return heard.kind === "result" ? this.ponged(heard.result) : undefined;
    if (this.state !== "ready") return;
    this.quietTicks = 0;
    const request = this.askerOf(heard.id, heard.kind === "result" && heard.result.code === "InvalidInput");
    if (heard.kind === "event") {
      if (request || heard.id === undefined) this.listener.onOutput(`${heard.text}\n`);
    } else if (request) {
      this.unanswered.splice(this.unanswered.indexOf(request), 1);
      if (heard.kind === "damaged") this.answer(request, lostReply("ReplyDamaged", "The board's reply was damaged."));
      else if (request.id === undefined || request.id === heard.id) this.listener.onOutput(`${heard.text}\n`);
      else this.answer(request, heard.result);
      if (heard.kind === "result" && heard.result.restarting === true) this.awaitBoot();
      this.advance();
    }
  }

  /** None for a reply to a program that had the port before. A line that the console cannot read may lose or gain an id. */
  private askerOf(id: Id, isRefusal: boolean): Request | undefined {
    const { unanswered } = this;
    const asker = unanswered.find((it) => it.id === id);
    if (asker || !isRefusal) return asker;
    if (id !== undefined) return unanswered.find((it) => it.id === undefined);
    return unanswered.length === 1 ? unanswered[0] : undefined;
  }

  private ponged(status: Status): void {
    if (this.lastStatus && hasRestarted(this.lastStatus, status)) this.restarted();
    this.lastStatus = status;
    this.state = "ready";
    this.quietTicks = 0;
    this.lastNoise = undefined;
    this.onGreeted?.();
    this.advance();
  }

  private restarted(): void {
    this.lastStatus = undefined;
    if (this.state === "ready") {
      this.listener.onNotice(`The board on ${this.name} has restarted.`);
      this.awaitBoot();
    }
    this.ping();
  }

  /** Keeps later lines back until the board answers a ping again. */
  private awaitBoot(): void {
    this.state = "greeting";
    this.lastStatus = undefined;
    this.quietTicks = 0;
    this.pacer.clear();
    const lost = lostReply("Restarted", "The board restarted before it answered.");
    for (const request of this.unanswered.splice(0)) this.answer(request, lost);
  }

  private fail(message: string): void {
    if (this.state === "stopped") return;
    this.state = "stopped";
    clearInterval(this.timer);
    this.pacer.clear();
    if (this.onGreeted) this.onGreeted(new Error(message));
    else this.listener.onCrash(new Error(message));
  }
}
