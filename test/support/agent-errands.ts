// What an owner asks of the reference agent, what the scripted model does about it, and what has to come back.
import { gzipSync } from "node:zlib";
import * as assert from "uvu/assert";
import { CALENDAR_URL, HOSTS, LIGHT_URL, turnOf } from "./agent-world";
import { reply } from "./bytes";
import { calling, callingTool } from "./scripted-llm";

const PAGES = `https://${HOSTS.pages}`;
const LIGHT = { url: LIGHT_URL, method: "POST", body: { entity_id: "light.kitchen" } };
const ARTICLE = `<title>Tides</title><nav>${'<a href="/a">Another page</a> '.repeat(200)}</nav><article>${"<p>High water is at five past two, and the <b>harbour</b> stays open until the evening.</p>".repeat(500)}</article>`;
const LOG = '12:00 sensor says "ok"\n'.repeat(2000);

/**
 * Each has the `call` that the model makes, a `check` of its result, and the owner's `approval`, if one is asked for.
 * `padding` follows the prompt, and `more` the answer.
 */
export const ERRANDS = {
  chat: {},
  article: {
    call: callingTool("web_fetch", { url: `${PAGES}/article`, mode: "article" }),
    check: ({ body }) => assert.match(body, /High water is at five past two/),
  },
  "approved write": { call: calling(LIGHT), approval: "yes", check: ({ status }) => assert.is(status, 200) },
  calendar: {
    call: callingTool("web_fetch", { url: CALENDAR_URL, jq: ".items[0].summary" }),
    check: (result) => assert.match(JSON.stringify(result), "Dentist"),
  },
  "long message": { padding: ` ${'Grüße, 世界 😀 "x"\n'.repeat(375)}` },
  "long answer": { more: ` ${"Это длинный ответ, and it goes on. ".repeat(200)}End.` },
  "refused write": {
    call: callingTool("web_fetch", { ...LIGHT, jq: ".[0].state" }),
    approval: "no",
    check: ({ code }) => assert.is(code, "NotApproved"),
  },
  "full page": {
    call: calling({ url: `${PAGES}/log?signature=${"0f".repeat(750)}` }),
    check: ({ body }) => assert.is(body, LOG.slice(0, 16_384)),
  },
  save: {
    call: calling({ url: `${PAGES}/log`, save_path: "log.txt" }),
    approval: "yes",
    check: ({ saved_bytes }) => assert.is(saved_bytes, LOG.length),
  },
};

/** As most servers do, it compresses whenever it may. */
export function page(path, headers) {
  const [text, type] = path.startsWith("/log") ? [LOG, "text/plain"] : [ARTICLE, "text/html"];
  const coding = headers["accept-encoding"]?.match("gzip")?.[0];
  return reply(coding ? gzipSync(text) : text, { "Content-Type": type, "Content-Encoding": coding });
}

export const promptOf = (number, name) => `#${number} ${name}.${ERRANDS[name].padding ?? ""}`;
export const answerOf = (number, name) => `Done #${number}.${ERRANDS[name].more ?? ""}`;

/** The number and the name of the errand that a request is about. */
export function errandOf(body) {
  const [, number, name] = /^#(\d+) ([a-z ]+)\./.exec(turnOf(body).prompt);
  return { number: Number(number), name };
}

/** The model. It throws if the prompt is not whole, or a result is wrong. It repeats a call that a restart cut off. */
export function runErrand(body) {
  const { prompt, results } = turnOf(body);
  const { number, name } = errandOf(body);
  const { call, check } = ERRANDS[name];
  assert.is(prompt, promptOf(number, name));
  const result = results.find(({ code }) => code !== "Cancelled");
  if (call && !result) return call;
  try {
    check?.(result);
  } catch (error) {
    throw new Error(`#${number} ${name} got ${JSON.stringify(result).slice(0, 400)}`, { cause: error });
  }
  return { content: answerOf(number, name) };
}

/** The number of a question of the agent's, if `text` is one. */
export const questionIn = (text) => /\n\/yes_(\d+) or \/no_\1$/.exec(text)?.[1];

/** The answers among a chat's messages, with the parts of a long one joined. */
export function answersIn(texts) {
  const answers = texts.filter((text) => !questionIn(text)).join("");
  return answers.split(/(?=Done #\d)/).filter(Boolean);
}
