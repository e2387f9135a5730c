// The XS heap that the library's manifest sets has to hold the longest text and the most state, of one call and of two.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { concat, redirect, reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { C3, CLASSIC } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { http, https, serve, trusting } from "./rig/servers";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const fields = (count, value) => Object.fromEntries(times(count, (at) => [`h${at}`, value]));
const credential = (place) => ["--add-credential", `host=api.example.test ${place} secret=abcdefghijkl0123456789`];
const notUtf8 = (start) => concat(`HTTP/1.1 ${start}`, new Uint8Array(4000).fill(255), "\r\nContent-Length: 0\r\n\r\n");
const LONG = "v".repeat(4000);
const ALL_HEADERS = { response_headers: ["*"] };

const REPLIES = {
  "/many": reply("hi", fields(400, "v")),
  "/wide": reply("hi", fields(32, "é".repeat(60))),
  "/long": reply("hi", { h: LONG }),
  "/bad-header": notUtf8("200 OK\r\nh: "),
  "/bad-location": notUtf8("302 Found\r\nLocation: /"),
  "/far": redirect(302, `/?${"é".repeat(2000)}`),
  "/hop": reply("", { h: LONG, Location: `/long?${LONG}` }, 302),
  "/hops": reply("", { h: LONG, Location: `/hop?${LONG}` }, 302),
};
const STALLS = { "/to-stall": redirect(302, `/stall?${LONG}`), "/stall": `HTTP/1.1 200 OK\r\nh: ${LONG}\r\n\r\nabc` };

const INPUTS = [
  ...Object.keys(REPLIES).map((path) => ({ url: http(path), ...ALL_HEADERS })),
  ...["é".repeat(2900), "é".repeat(2250), " ".repeat(3900), `hops?${"a".repeat(4500)}`, "A.%2e/".repeat(700)].map(
    (path) => ({
      url: http(`/${path}x`),
      ...ALL_HEADERS,
    }),
  ),
  ...[
    { method: "POST", body: "é".repeat(2950) },
    { method: "V".repeat(5900) },
    { headers: fields(120, "v".repeat(35)) },
    { headers: fields(190, "v") },
    { headers: { a: "v".repeat(5900) } },
    { headers: JSON.stringify({ a: LONG }) },
    { response_headers: times(32, () => "N".repeat(180)) },
    { response_headers: "N,".repeat(2900) },
  ].map((input) => ({ url: http("/hops"), ...input })),
];

async function start(answer, ...options) {
  const device = await boot({ board: C3, flash: await provision(...trusting(), ...options) });
  serve(device, ({ target }) => answer(target.split("?")[0]) ?? reply("hi"));
  for (let at = 0; at < 16; at++) await device.call("http_request", { url: http(`/${"audit".repeat(16)}`) });
  return device;
}

test.after.each(switchOffAll);

test("a call alone is never short of heap", async () => {
  const device = await start((path) => REPLIES[path], ...credential("query=k"));
  for (const input of INPUTS) {
    const { code, error } = await device.call("http_request", input).catch((error) => ({ code: "Busy", error }));
    assert.not.ok(code === "Busy" || code === "InternalError", `${JSON.stringify(input).slice(0, 80)}: ${error}`);
  }
});

test("beside a call that holds long text, one that would not fit waits", async () => {
  const device = await start((path) => REPLIES[path] ?? STALLS[path], ...credential("query=k"));
  for (const input of INPUTS.slice(-12)) {
    const stalled = device.call("http_request", { url: http("/to-stall"), timeout_ms: 60_000, ...ALL_HEADERS });
    await device.idle(800);
    assert.is.not((await device.call("http_request", { ...input, timeout_ms: 2000 })).code, "InternalError");
    await device.send({ command: "cancel" });
    assertHas(await stalled, { code: "Cancelled" }, JSON.stringify(input).slice(0, 80));
    await device.idle(300);
  }
});

const PAGES = {
  "/poll": "HTTP/1.1 200 OK\r\n\r\nabc",
  "/robots.txt": reply("User-agent: *\nDisallow: /z"),
  "/json": reply(JSON.stringify(times(300, (a) => ({ a, b: { c: `item ${a}` } }))), {
    "Content-Type": "application/json",
  }),
  "/page": reply("<ul><li><p>Words, <a href=/x>more</a></ul><table><tr><td>a<td>b</table>".repeat(300), {
    "Content-Type": "text/html",
  }),
};
const FULL_ALLOWLIST = ["--allow", ["*.example.test", ...times(40, (at) => `h${at}.io`)].join(",")];

async function assertRunsBesidePoll(credentials, ...options) {
  const stored = times(credentials, (at) => credential(`header=H${at}`)).flat();
  const device = await start((path) => PAGES[path], ...FULL_ALLOWLIST, ...stored, ...options);
  const poll = device.call("http_request", { url: https("/poll"), timeout_ms: 120_000, max_body_bytes: 1000 });
  await device.idle(4000);
  for (const [tool, input] of [
    ["http_request", ALL_HEADERS],
    ["download", { path: "page" }],
    ["web_fetch", {}],
    ["web_fetch", { mode: "article" }],
    ["web_fetch", { url: http("/json"), jq: ".[] | {a, c: .b.c}" }],
    ["web_fetch", { traverse: { max_pages: 2 } }],
  ]) {
    assertHas(await device.call(tool, { url: http("/page"), ...input }), { error: undefined }, JSON.stringify(input));
  }
  await device.send({ command: "cancel" });
  assertHas(await poll, { code: "Cancelled" });
}

test("every kind of call runs beside a long poll over https, with credentials and a full allowlist", () =>
  assertRunsBesidePoll(2));

test("the same holds with every credential's key in use, a full blocklist and limits", () => {
  const blocklist = times(45, (at) => `b${at}.io`).join(",");
  return assertRunsBesidePoll(8, "--block", blocklist, "--limits", "calls=1000 writes=100 per_seconds=3600");
});

test("a creation that leaves too little is an error at start that names the numbers", async () => {
  const STOCK_CHUNK_BYTES = 78_848;
  const STOCK_SLOTS = 4928;
  const creation = () => Object.assign([...CLASSIC.creation()], { 0: STOCK_CHUNK_BYTES, 2: STOCK_SLOTS });
  const error = await boot({ board: { ...CLASSIC, creation } }).catch((error) => error);
  assert.match(error.message, /needs 55296 bytes outside the XS heap, and the system can spare \d+/);
});

test.run();
