// A Telegram bot, by the Bot API's long polling. Its token is the credential `app=telegram path=TOKEN`.
import { Failure } from "../base/failure";
import type { FetchResponse } from "../net/fetch/response";
import { statusFailure } from "../net/fetch/status";
import type { Porthole } from "../porthole";
import type { Say } from "./chat";
import type { IncomingText } from "./inbox";

export interface TelegramMessage extends IncomingText {
  /** The update's id, which is the same if Telegram gives the message again. */
  readonly key: number;
  /** The chat's id. */
  readonly chat: string;
}

/** A stretch of the oldest update that has not been confirmed. */
interface Update {
  readonly id: number | null;
  readonly chat: string;
  readonly text: string;
  readonly length: number;
}

const API = "https://api.telegram.org/bot{TOKEN}";
const CREDENTIAL = "telegram";
const POLL_SECONDS = 50;
const POLL = Object.freeze({ credential: CREDENTIAL, background: true, idleTimeoutMs: (POLL_SECONDS + 20) * 1000 });
/** A long message may not fit in the script heap, so it is fetched this many characters at a time. */
const PIECE_CHARS = 600;
/** Telegram's own limit is 4,096. */
const MAX_MESSAGE_CHARS = 32_768;

function refused(response: FetchResponse): Promise<never> {
  return statusFailure(response).then((failure) => Promise.reject(failure));
}

function readUpdate(response: FetchResponse, from: number): Promise<Update> {
  if (!response.ok) return refused(response);
  const text = '(.message.text // .message.caption // "")';
  const jq =
    ".result[0] | {id: .update_id, chat: (.message.chat.id | tostring), " +
    `length: (${text} | length), text: ${text}[${from}:${from + PIECE_CHARS}]}`;
  return response.json({ jq }) as Promise<Update>;
}

/** Read to its end, the reply leaves the connection open for the next poll. */
async function readReceipt(response: FetchResponse): Promise<void> {
  if (!response.ok) return refused(response);
  try {
    while (!(await response.body.next()).done);
  } catch {
    // The status has said that the message arrived.
  }
}

export class Telegram {
  /** The last update that was taken. Telegram gives it again until a later poll has confirmed it. */
  private takenId?: number;
  private isConfirmationDue = false;

  constructor(private readonly porthole: Porthole) {}

  /**
   * One long poll, beside which other calls go on. Gives `take` the message, if one came. If `take` rejects, or the
   * device restarts before the next poll, Telegram gives that message again.
   */
  async receive(take: (message: TelegramMessage) => unknown): Promise<void> {
    // An offset is sent once and never stored. After a quiet week ids start anew, and an old one would drop messages.
    const offset = this.isConfirmationDue ? `&offset=${(this.takenId as number) + 1}` : "";
    this.isConfirmationDue = false;
    const { id, chat, text, length } = await readUpdate(await this.poll(`timeout=${POLL_SECONDS}${offset}`), 0);
    if (id === null) return;
    if (id !== this.takenId) await take({ key: id, chat, text, more: this.restOf(id, length) });
    this.takenId = id;
    this.isConfirmationDue = true;
  }

  /** The way to write to one chat. */
  chat(id: string): Say {
    return (text) => {
      // For a preview, Telegram's servers would fetch a URL that the model wrote, whatever the allowlist says.
      const json = { chat_id: id, text, link_preview_options: { is_disabled: true } };
      const init = { method: "POST", credential: CREDENTIAL, body: { json } };
      return this.porthole.fetch(`${API}/sendMessage`, init).then(readReceipt);
    };
  }

  private restOf(id: number, length: number): IncomingText["more"] {
    let from = 0;
    return async () => {
      if ((from += PIECE_CHARS) >= Math.min(length, MAX_MESSAGE_CHARS)) return "";
      const update = await readUpdate(await this.poll("timeout=0"), from);
      if (update.id === id) return update.text;
      throw new Failure("RequestFailed", "Another program takes this bot's messages.", "Give each its own bot.", true);
    };
  }

  private poll(query: string): Promise<FetchResponse> {
    return this.porthole.fetch(`${API}/getUpdates?limit=1&allowed_updates=%5B%22message%22%5D&${query}`, POLL);
  }
}
