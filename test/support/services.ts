// Stand-ins for the services of docs/recipes.md. Each takes a request and gives a reply, and refuses what the service would.
import { patternBytes, reply, textOf } from "./bytes";

/** All made up. */
export const SECRETS = {
  HA_TOKEN: "eyJhbGciOiJIUzI1NiJ9.made-up-for-home.c2lnbmVk",
  HUE_KEY: "made-up-hue-key-0123456789abcdefABCDEF01",
  BOT_TOKEN: "123456:made-up_bot-token-0123456789",
  CLIENT_ID: "1234-made-up.apps.test",
  CLIENT_SECRET: "made-up-client/secret+1",
  REFRESH_TOKEN: "1//made-up-refresh-0",
  DAV_LOGIN: "dXNlcjptYWRlLXVw",
};
export const PHOTO = patternBytes(30_000);

export function json(value, status = 200) {
  return reply(JSON.stringify(value), { "Content-Type": "application/json" }, status);
}

function jsonBody({ headers, body }) {
  return headers["content-type"] === "application/json" ? JSON.parse(textOf(body)) : {};
}

export function homeAssistant(request) {
  if (request.headers.authorization !== `Bearer ${SECRETS.HA_TOKEN}`) return reply("401: Unauthorized", {}, 401);
  const light = (state) => [{ entity_id: "light.kitchen", state, attributes: { friendly_name: "Kitchen" } }];
  const route = `${request.method} ${request.target}`;
  if (route === "GET /api/states") return json(light("off"));
  if (route === "GET /api/camera_proxy/camera.door") return reply(PHOTO, { "Content-Type": "image/jpeg" });
  if (route !== "POST /api/services/light/turn_on") return reply("404: Not Found", {}, 404);
  return json(jsonBody(request).entity_id === "light.kitchen" ? light("on") : []);
}

export function hueBridge(request) {
  const answer = (data, status = 200) => json({ errors: status === 200 ? [] : [{ description: "no" }], data }, status);
  if (request.headers["hue-application-key"] !== SECRETS.HUE_KEY) return answer([], 403);
  const route = `${request.method} ${request.target}`;
  if (route === "GET /clip/v2/resource/light")
    return answer([{ id: "3f9a", metadata: { name: "Desk" }, on: { on: false } }]);
  if (route !== "PUT /clip/v2/resource/light/3f9a") return answer([], 404);
  return typeof jsonBody(request).on?.on === "boolean" ? answer([{ rid: "3f9a", rtype: "light" }]) : answer([], 400);
}

export function webDav({ method, headers, body }) {
  if (headers.authorization !== `Basic ${SECRETS.DAV_LOGIN}`) return reply("", {}, 401);
  const isPhoto = method === "PUT" && headers["content-type"] === "image/jpeg" && Buffer.from(body).equals(PHOTO);
  return reply("", {}, isPhoto ? 201 : 400);
}

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** XS has no `atob`. */
function fromBase64(text) {
  const bits = [...text.replace(/=/g, "")].map((it) => BASE64.indexOf(it).toString(2).padStart(6, "0")).join("");
  return textOf(new Uint8Array((bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2))));
}

/** RFC 6749's token endpoint. With `rotates`, each refresh token works once. */
export function tokenServer({
  rotates = false,
  takesBasic = true,
  isPublic = false,
  padding = "",
  secret = SECRETS.CLIENT_SECRET,
  nextRefreshToken = (count) => `1//made-up-refresh-${count}${padding.slice(0, 1000)}`,
} = {}) {
  const server = {
    refreshToken: SECRETS.REFRESH_TOKEN,
    accessToken: undefined,
    forms: [],
    issued: 0,
    accepts: ({ headers }) => !!server.accessToken && headers.authorization === `Bearer ${server.accessToken}`,
    answer({ method, headers, body }) {
      if (method !== "POST" || headers["content-type"] !== "application/x-www-form-urlencoded")
        return json({ error: "invalid_request" }, 400);
      const decode = (text) => decodeURIComponent(text.replace(/\+/g, " "));
      const form = Object.fromEntries(
        textOf(body)
          .split("&")
          .map((pair) => pair.split("=").map(decode)),
      );
      server.forms.push(form);
      const basic =
        takesBasic && headers.authorization?.startsWith("Basic ") && fromBase64(headers.authorization.slice(6));
      const client = basic ? basic.split(":").map(decode) : [form.client_id, form.client_secret];
      if (client[0] !== SECRETS.CLIENT_ID || client[1] !== (isPublic ? undefined : secret))
        return json({ error: "invalid_client" }, 401);
      const isGranted =
        form.grant_type === "client_credentials" ||
        (form.grant_type === "refresh_token" && form.refresh_token === server.refreshToken);
      if (!isGranted) return json({ error: "invalid_grant", error_description: `Bad ${form.refresh_token}` }, 400);
      server.accessToken = `ya29.made-up-access-${++server.issued}${padding}`;
      if (rotates) server.refreshToken = nextRefreshToken(server.issued);
      const refresh_token = rotates ? server.refreshToken : undefined;
      return json({ access_token: server.accessToken, token_type: "Bearer", expires_in: 3599, refresh_token });
    },
  };
  return server;
}

const EVENTS = [
  { summary: "Moving day", start: { date: "2019-03-01" }, end: { date: "2019-03-02" } },
  { summary: "Dentist", start: { dateTime: "2027-01-05T09:00:00Z" }, end: { dateTime: "2027-01-05T09:30:00Z" } },
  { summary: "Holiday", start: { date: "2027-01-06" }, end: { date: "2027-01-07" } },
];
const WITH_OFFSET = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Without `timeMin` it gives past events too, and without `orderBy` the order is its own. */
export function calendar(tokens, request) {
  if (!tokens.accepts(request)) return json({ error: { code: 401, status: "UNAUTHENTICATED" } }, 401);
  const { pathname, searchParams } = new URL(request.target, "https://calendar.test");
  if (pathname !== "/calendar/v3/calendars/primary/events") return json({ error: { code: 404 } }, 404);
  const { timeMin, orderBy, singleEvents } = Object.fromEntries(searchParams);
  const isByStart = orderBy === "startTime";
  if ((timeMin !== undefined && !WITH_OFFSET.test(timeMin)) || (isByStart && singleEvents !== "true"))
    return json({ error: { code: 400, message: "Bad Request" } }, 400);
  const events = isByStart ? EVENTS : [...EVENTS.slice(1), EVENTS[0]];
  const items = events.filter(({ end }) => !timeMin || Date.parse(end.dateTime ?? end.date) > Date.parse(timeMin));
  return json({ kind: "calendar#events", items });
}
