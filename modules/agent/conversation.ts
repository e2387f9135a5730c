// One message's way to its answer. Each step is stored, so that after a restart it goes on where it was.
import { isClockSet } from "../base/clock";
import { asFailure, Failure } from "../base/failure";
import type { CallContext } from "../call/call";
import type { Device } from "../device/device";
import { joined } from "../net/http/source";
import { History } from "../providers/history";
import { chooseModel, type Model, type ModelSettings, type RequestOptions } from "../providers/model";
import type { ModelReply } from "../providers/reply";
import { type Say, sayPart } from "./chat";
import type { Message } from "./inbox";
import { MAX_WAIT_MS, retrying } from "./retry";

export interface TurnOptions {
  readonly model: ModelSettings;
  readonly system: string;
  /** Where the answer goes. */
  readonly say: Say;
  /** For the model's tool calls. */
  readonly context?: CallContext;
}

/** The API key is a credential stored with `app=agent`, which the model's own calls cannot use. */
const POST = Object.freeze({ method: "POST", credential: "agent", repeatable: true });
/** Requests to the model for one message. The last one asks for words. */
const MAX_STEPS = 10;
const MAX_TRIES = 6;
/** A message that keeps ending in a restart may be the cause of it. */
const MAX_RESUMES = 3;
const CUT = " […]";

/** A request is cancelled when the device shuts down, and its message must then stay in the inbox. */
function mayRetry({ code, retryable, retry_after_ms = 0 }: Failure, tries: number): boolean {
  return (retryable || code === "Cancelled") && tries < MAX_TRIES && retry_after_ms <= MAX_WAIT_MS;
}

function isBlank(pieces: Iterable<string>): boolean {
  for (const piece of pieces) if (piece.trim()) return false;
  return true;
}

function* answerOf(history: History<unknown>, isTruncated: boolean): Generator<string> {
  yield* history.answer() ?? [];
  if (isTruncated) yield CUT;
}

// So that the linker leaves it in flash.
Object.freeze(answerOf.prototype);

function unanswered(cause: string): Failure {
  return new Failure("RequestFailed", cause, "Ask for less, or in other words.");
}

/** A device's talk with its owner. Use one object for each device, and answer one message at a time. */
export class Conversation {
  /** Kept between turns, since opening a history reads all of it. */
  private current?: { readonly provider: Model["provider"]; readonly history: History<unknown> };

  constructor(private readonly device: Device) {}

  /**
   * Asks the model, runs its tool calls, delivers its answer and finishes the message. If any of that fails, the answer
   * is the cause, and the conversation forgets the turn.
   */
  async answer(message: Message, { model: settings, system, say, context }: TurnOptions): Promise<void> {
    let history;
    try {
      const model = chooseModel(settings);
      history = this.open(model, message);
      let isTruncated = false;
      for (let step = 1; history.last?.state === "open"; step++) {
        const reply = await this.ask(model, history, { system, mayCall: step < MAX_STEPS });
        if (step === MAX_STEPS && reply.calls.length) {
          reply.close();
          throw unanswered(`The model had no answer after ${MAX_STEPS} steps.`);
        }
        isTruncated = reply.truncated;
        await history.add(reply, context);
      }
      if (history.last?.state === "answered") await this.deliver(history, isTruncated, message, say);
    } catch (error) {
      await this.explain(asFailure(error), say);
      history?.abandon();
    }
    try {
      if (history?.last?.state === "answered") history.commit();
    } finally {
      message.finish();
    }
  }

  /** Gives the history, with the message's turn as its last: a new one, or one that a restart cut off. */
  private open({ provider }: Model, { id, text }: Message): History<unknown> {
    const { porthole } = this.device;
    if (this.current?.provider !== provider) this.current = { provider, history: new History(porthole, provider) };
    const { history } = this.current;
    const { last } = history;
    if (last?.id !== id) {
      // The time goes with the message, since the system prompt has to stay the same for signed thinking.
      const nowMs = porthole.ports.now();
      const pieces = [isClockSet(nowMs) ? `[${new Date(nowMs).toISOString().slice(0, 16)}Z] ` : "", text];
      history.begin(
        joined(() => pieces),
        { id },
      );
    } else if (last.state === "open") {
      if (last.resumes >= MAX_RESUMES) throw unanswered("The device restarted each time that it tried.");
      history.resume();
    }
    return history;
  }

  private ask(model: Model, history: History<unknown>, options: RequestOptions): Promise<ModelReply<unknown>> {
    const { porthole } = this.device;
    function attempt(): Promise<ModelReply<unknown>> {
      const init = { ...POST, headers: model.headers, body: history.request(model.request(porthole, options)) };
      return porthole.fetch(model.url, init).then((response) => model.provider.read(response));
    }
    return retrying(this.device, attempt, mayRetry);
  }

  private async deliver(history: History<unknown>, isTruncated: boolean, message: Message, say: Say): Promise<void> {
    const pieces = (): Iterable<string> => answerOf(history, isTruncated);
    if (isBlank(pieces())) throw unanswered("The model's answer was empty.");
    let sent = message.sentBytes;
    for (let bytes; (bytes = await sayPart(this.device, say, pieces, sent));) message.markSent((sent += bytes));
  }

  private explain({ message, hint }: Failure, say: Say): Promise<unknown> {
    return sayPart(this.device, say, () => [`I could not answer. ${message} ${hint}`], 0);
  }
}
