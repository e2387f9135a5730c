// All that the reference agent talks to, as stand-ins behind one server: Telegram, a model, pages, a home and a calendar.
import { join } from "node:path";
import { reply, textOf } from "./bytes";
import { issueCa, issueLeaf } from "./certificates";
import { runCli } from "./cli";
import { loopbackServer, scratchFolder } from "./loopback";
import { KEY, streamed } from "./scripted-llm";
import { calendar, homeAssistant, json, SECRETS, tokenServer } from "./services";
import { OWNER, telegramBot } from "./telegram";

export const HOSTS = {
  telegram: "api.telegram.org",
  model: "model.example.test",
  login: "login.example.test",
  pages: "www.example.test",
  home: "home.example.test",
  calendar: "calendar.example.test",
};
export const LIGHT_URL = `https://${HOSTS.home}/api/services/light/turn_on`;
export const CALENDAR_URL = `https://${HOSTS.calendar}/calendar/v3/calendars/primary/events?singleEvents=true`;

const OAUTH = `oauth=https://${HOSTS.login}/token client_id=${SECRETS.CLIENT_ID} refresh_token=${SECRETS.REFRESH_TOKEN}`;

/** What an owner sets up. */
export const SETUP = {
  allow: [HOSTS.pages, HOSTS.home, HOSTS.calendar].map((host) => `=${host}`).join(),
  appHosts: [HOSTS.telegram, HOSTS.model, HOSTS.login].join(),
  credentials: [
    `host=${HOSTS.telegram} app=telegram path=TOKEN secret=${SECRETS.BOT_TOKEN}`,
    `host=${HOSTS.model} app=agent secret=${KEY}`,
    `host=${HOSTS.home} secret=${SECRETS.HA_TOKEN}`,
    `host=${HOSTS.calendar} ${OAUTH} secret=${SECRETS.CLIENT_SECRET}`,
  ],
  settings: { endpoint: `https://${HOSTS.model}/v1/chat/completions`, model: "scripted", chat: `${OWNER}` },
};

/** The same as options of `porthole nvs set`, with more `settings`. */
export function setupOptions(settings = {}) {
  return [
    ...["--allow", SETUP.allow, "--app-hosts", SETUP.appHosts],
    ...SETUP.credentials.flatMap((credential) => ["--add-credential", credential]),
    ...Object.entries({ ...SETUP.settings, ...settings }).flatMap(([key, value]) => ["--setting", `${key}=${value}`]),
  ];
}

/** A request's newest prompt, without its time, and the results of the calls that have followed it. */
export function turnOf({ messages }) {
  const at = messages.findLastIndex(({ role }) => role === "user");
  const results = messages.slice(at).flatMap(({ role, content }) => (role === "tool" ? JSON.parse(content) : []));
  return { prompt: messages[at].content.replace(/^\[\d{4}-\d\d-\d\dT\d\d:\d\dZ\] /, ""), results };
}

/**
 * `script(body, request)` is the model: it gives an assistant's message, a whole HTTP reply, or nothing.
 * `page(path, headers)` gives a page's reply, and `after(ms, action)` is the clock.
 */
export function agentWorld({ script, page = () => reply("", {}, 404), after = undefined }) {
  const world = {
    script,
    bot: telegramBot(after),
    tokens: tokenServer({ rotates: true }),
    /** The bodies of the requests that changed something at home. */
    writes: [],

    /** Calls `respond` with the reply, at once or later. */
    answer(request, respond) {
      const { host } = request.headers;
      if (host === HOSTS.telegram) return world.bot.answer(request, respond);
      if (host === HOSTS.home && request.method === "POST") world.writes.push(textOf(request.body));
      const answer = SERVICES[host](request);
      if (answer) respond(answer);
    },
  };

  const SERVICES = {
    [HOSTS.model](request) {
      if (request.headers.authorization !== `Bearer ${KEY}`) return json({ error: "no key" }, 401);
      const message = world.script(JSON.parse(textOf(request.body)), request);
      return !message || message instanceof Uint8Array ? message : streamed(message);
    },
    [HOSTS.login]: (request) => world.tokens.answer(request),
    [HOSTS.pages]: ({ target, headers }) => page(target, headers),
    [HOSTS.home]: homeAssistant,
    [HOSTS.calendar]: (request) => calendar(world.tokens, request),
  };
  return world;
}

/** Serves `world` over https on loopback, and gives a virtual device that is set up for it, with its `resolve` and `roots`. */
export async function serveOnLoopback(world) {
  const root = issueCa("Stand-ins");
  const { pem: cert, keyPem: key } = issueLeaf(root, Object.values(HOSTS));
  const serve = (request, socket) => world.answer(request, (answer) => socket.write(answer));
  const { port, close } = await loopbackServer(serve, { cert, key });
  const folder = scratchFolder();
  const { status, stderr } = await runCli(["nvs", "set", join(folder, "nvs.bin"), ...setupOptions()]);
  if (status) throw new Error(stderr);
  const resolve = Object.values(HOSTS).map((host) => `${host}:443=127.0.0.1:${port}`);
  return { folder, resolve, roots: root.pem, close };
}
