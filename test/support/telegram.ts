// A stand-in for Telegram's Bot API, with one bot. It refuses what the service would.
import { reply, textOf } from "./bytes";
import { json, PHOTO, SECRETS } from "./services";

export const OWNER = 5550001234;
const MAX_TEXT_UNITS = 4096;

const refuse = (error_code, description) => json({ ok: false, error_code, description }, error_code);

/** Telegram writes all but ASCII as escapes. */
function accept(result) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return reply(JSON.stringify({ ok: true, result }).replace(/[^ -~]/g, escape), { "Content-Type": "application/json" });
}

async function takePhoto({ body, headers }) {
  const form = await new Response(body, { headers }).formData();
  const isWhole = form.get("chat_id") && Buffer.from(await form.get("photo").arrayBuffer()).equals(PHOTO);
  return isWhole ? accept({ photo: [{ file_size: PHOTO.length }] }) : refuse(400, "Bad Request");
}

/** `after(ms, action)` is the clock that ends a long poll. */
export function telegramBot(after = (ms, action) => setTimeout(action, ms).unref()) {
  let endPoll;

  function poll(query, respond) {
    endPoll?.(refuse(409, "Conflict: terminated by other getUpdates request"));
    bot.updates = bot.updates.filter(({ update_id }) => update_id >= Number(query.get("offset")));
    const end = (answer = accept(bot.updates.slice(0, Number(query.get("limit") ?? 100)))) => {
      if (endPoll !== end) return;
      endPoll = undefined;
      respond(answer);
    };
    endPoll = end;
    if (bot.updates.length || !Number(query.get("timeout"))) end();
    else after(1000 * Number(query.get("timeout")), () => end());
  }

  function takeMessage({ headers, body }) {
    const message = headers["content-type"] === "application/json" ? JSON.parse(textOf(body)) : {};
    const { chat_id, text } = message;
    if (!chat_id || !text?.trim()) return refuse(400, "Bad Request: message text is empty");
    if (text.length > MAX_TEXT_UNITS) return refuse(400, "Bad Request: message is too long");
    bot.sent.push(message);
    bot.onMessage?.(text);
    return accept({ message_id: bot.sent.length, chat: { id: Number(chat_id) }, text });
  }

  const bot = {
    nextId: 700_000_001,
    /** Those that no poll has confirmed. */
    updates: [],
    /** What the bot has sent. */
    sent: [],
    onMessage: undefined,

    /** A person writes to the bot: a text, or the members of another kind of message. */
    write(content, chatId = OWNER) {
      const members = typeof content === "string" ? { text: content } : content;
      const message = { from: { id: chatId, is_bot: false }, chat: { id: chatId, type: "private" }, ...members };
      bot.updates.push({ update_id: bot.nextId++, message });
      endPoll?.();
    },

    /** Calls `respond` with the reply, at once or later. */
    answer(request, respond) {
      const { pathname, searchParams } = new URL(request.target, "https://api.telegram.org");
      const [, token, method] = /^\/bot([^/]+)\/(\w+)$/.exec(pathname) ?? [];
      if (token !== SECRETS.BOT_TOKEN) respond(refuse(401, "Unauthorized"));
      else if (method === "getUpdates") poll(searchParams, respond);
      else if (method === "sendMessage") respond(takeMessage(request));
      else if (method === "sendPhoto") takePhoto(request).then(respond);
      else respond(refuse(404, "Not Found"));
    },
  };
  return bot;
}
