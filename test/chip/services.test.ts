// Secrets and files as real services take them, within the chip's heap and stack.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, sameBytes } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { PHOTO, SECRETS, tokenServer } from "../support/services";
import { BOARDS, C3, LEAST_STACK_SLOTS } from "./rig/boards";
import { boot, HOST, provision, switchOffAll } from "./rig/device";
import { measured, report } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

test.after.each(switchOffAll);

function credentialWith(secret = SECRETS.CLIENT_SECRET, refreshToken = SECRETS.REFRESH_TOKEN) {
  const fields = `oauth=https://login.example.test/token client_id=${SECRETS.CLIENT_ID} refresh_token=${refreshToken}`;
  return `host=${HOST} ${fields} secret=${secret}`;
}

const signedIn = (secret?) => provision(...trusting(), "--add-credential", credentialWith(secret));

/** Its API echoes the request's token. */
function serveWith(device, tokens) {
  const api = (request) =>
    reply(`<!doctype html><p>${request.headers.authorization}`, {}, tokens.accepts(request) ? 200 : 401);
  return serve(device, (request) => (request.target === "/token" ? tokens.answer(request) : api(request)));
}

for (const board of BOARDS) {
  test(`on ${board.name}, a secret and an access token of 2,048 characters work, and are renewed after a 401`, async () => {
    const secret = "Secret-0".repeat(256);
    const tokens = tokenServer({ rotates: true, secret, padding: "Padding_".repeat(253) });
    const device = await boot({ board, flash: await signedIn(secret) });
    serveWith(device, tokens);
    for (const tool of ["http_request", "web_fetch"]) {
      const result = await measured(`${tool} with a new token, on ${board.name}`, device, tool, {
        url: https(),
        timeout_ms: 60_000,
      });
      assertHas(result, { status: 200, body: /Bearer [*\\]+\s*$/ });
      tokens.accessToken = undefined;
    }
    assert.is(tokens.issued, 2);
  });

  test(`on ${board.name}, refresh tokens that fill an NVS string are stored, sent and masked, beside the longest access token`, async () => {
    const room = 3999 - credentialWith(undefined, "").length;
    const random = (seed, encoding, length) =>
      createHash("shake128", { outputLength: length }).update(seed).digest(encoding).slice(0, length);
    // Hex is one long run of letters and digits, and base64 has to be escaped in the form.
    const nextRefreshToken = (count) => random(`${count}`, count % 2 ? "hex" : "base64", room + (count > 4 ? 1 : 0));
    const tokens = tokenServer({ rotates: true, nextRefreshToken, padding: random("access", "base64url", 4075) });
    let device = await boot({ board, flash: await signedIn() });
    const echo = (request) =>
      request.target === "/token"
        ? tokens.answer(request)
        : reply(`<!doctype html><p>${tokens.refreshToken}`, {}, tokens.accepts(request) ? 200 : 401);
    const input = { url: https(), timeout_ms: 60_000 };
    serve(device, echo);
    const masked = { status: 200, body: /^(<!doctype html><p>)?[*\\]+\s*$/ };
    for (const tool of ["web_fetch", "http_request"]) {
      assertHas(await measured(`${tool} with the longest tokens, on ${board.name}`, device, tool, input), masked);
      tokens.accessToken = undefined;
    }
    // It renews after a 401, and so masks the old tokens as well as the new.
    assertHas(await device.call("web_fetch", input), masked, "alone");
    // Each call holds 8 KB of secrets, also while it waits, and a C3 may then have no room for the page.
    const [page, body] = await Promise.all(["web_fetch", "http_request"].map((tool) => device.call(tool, input)));
    assertHas(page, board === C3 && page.code ? { code: "Busy", retryable: true } : masked, "together");
    assertHas(body, masked, "together");
    device.switchOff();
    device = await boot({ board, flash: device.flash });
    serve(device, echo);
    assertHas(await device.call("http_request", input), { status: 200 });
    assert.equal([tokens.issued, tokens.accessToken.length, tokens.refreshToken.length], [4, 4096, room]);
    tokens.accessToken = undefined;
    assertHas(await device.call("http_request", input), {
      code: "SignInFailed",
      error: new RegExp(`the ${room} char`),
    });
  });

  test(`on ${board.name}, as many long secrets as may be stored leave room for a page and a binary file`, async () => {
    const secretOf = (name) => createHash("shake128", { outputLength: 1485 }).update(name).digest("base64url");
    const hosts = [HOST, "b.example.test", "c.example.test", "d.example.test"];
    const options = hosts.flatMap((host) => ["--add-credential", `host=${host} secret=${secretOf(host[0])}`]);
    const device = await boot({ board, flash: await provision(...trusting(), ...options) });
    serve(device, ({ target }) =>
      reply(target === "/" ? `<!doctype html><p>${secretOf("d")}` : Buffer.alloc(20_000, 0xff)),
    );
    assertHas(await measured(`8 KB of secrets, on ${board.name}`, device, "web_fetch", { url: https() }), {
      body: /^[*\\]+\s*$/,
    });
    assertHas(await device.call("http_request", { url: https("/a"), save_path: "a" }), { saved_bytes: 20_000 });
    assert.is((await device.send({ command: "credentials" })).credentials.length, 4);
  });

  test(`on ${board.name}, files are saved, listed, read, sent to a bot and deleted`, async () => {
    const bot = `host=${HOST} path=TOKEN secret=${SECRETS.BOT_TOKEN}`;
    const device = await boot({ board, flash: await provision(...trusting(), "--add-credential", bot) });
    const items = JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, name: `item ${id}` })));
    const requests = serve(device, ({ target }) =>
      reply(target === "/photo" ? PHOTO : target === "/items" ? items : "ok"),
    );
    await device.call("http_request", { url: http("/photo"), save_path: "/a/b/photo.jpg" });
    await device.call("http_request", { url: http("/items"), save_path: "/a/items.json" });
    const files = [
      { path: "a/b/photo.jpg", size: PHOTO.length },
      { path: "a/items.json", size: items.length },
    ];
    assertHas(await device.call("list_files", {}), { files });
    const input = { path: "a/items.json", jq: ".[1999].name" };
    assertHas(await measured(`jq on a stored file, on ${board.name}`, device, "read_file", input), {
      body: "item 1999",
    });
    assertHas(
      await device.call("http_request", { url: https("/bot{TOKEN}/x"), method: "PUT", body_path: "a/b/photo.jpg" }),
      { status: 200 },
    );
    assert.ok(sameBytes(requests[2].body, PHOTO) && requests[2].target === `/bot${SECRETS.BOT_TOKEN}/x`);
    assertHas(await device.call("delete_file", { path: "a/b/photo.jpg" }), { path: "a/b/photo.jpg" });
    assertHas(await device.send({ command: "files" }), { files: [files[1]] });
  });
}

test("with all three lists full, a token comes from the last of the app's hosts, and the owner can see the policy", async () => {
  const list = (letter, count, ...last) =>
    [...Array.from({ length: count }, (_, at) => `${letter}${at}.io`), ...last].join();
  const lists = [
    "--allow",
    list("h", 42, HOST),
    "--remove-allow",
    "*.example.test",
    "--app-hosts",
    list("a", 44, "login.example.test"),
    "--block",
    list("b", 45),
  ];
  for (const board of BOARDS) {
    const device = await boot({
      board,
      flash: await provision(...trusting(), ...lists, "--add-credential", credentialWith()),
    });
    serveWith(device, tokenServer());
    assertHas(await device.call("web_fetch", { url: https() }), { status: 200 });
    assertHas(await device.call("http_request", { url: "https://login.example.test/" }), { code: "DomainNotAllowed" });
    assert.is((await device.send({ command: "policy" })).appHosts.length, 45);
    assertHas(await device.send({ command: "policy", check: "a42.io", caller: "app" }), { allowed: true });
    device.switchOff();
  }
});

test("a power cut while a refresh token is replaced leaves the old one or the new, and the new once it is in use", async () => {
  const tokens = tokenServer({ rotates: true });
  const device = await boot({ flash: await signedIn() });
  serveWith(device, tokens);
  const cuts = await device.flash.powerCutsIn(() => device.call("http_request", { url: https() }));
  device.switchOff();
  const sent = [];
  for (const { flash } of [...cuts, { flash: device.flash }]) {
    const next = await boot({ flash });
    const server = Object.assign(tokenServer(), { refreshToken: tokens.refreshToken });
    serveWith(next, server);
    await next.call("http_request", { url: https() });
    sent.push(server.forms[0]?.refresh_token.slice(-1) ?? "none");
    next.switchOff();
  }
  assert.match(sent.join(""), /^0+1+$/);
});

test("http_request fits the smallest stack that an app may have, under TLS, gzip, a renewal and the masks", async () => {
  const tokens = tokenServer({ rotates: true });
  const device = await boot({ flash: await signedIn() });
  const headers = { "Content-Encoding": "gzip", "Content-Type": "text/html; charset=shift_jis" };
  serve(device, (request) =>
    request.target === "/token" ? tokens.answer(request) : reply(gzipSync(request.headers.authorization), headers),
  );
  const { meters } = await device.measure(async () => {
    for (const input of [{}, { save_path: "a/b/c" }, { method: "POST", body: { a: [{ b: 1 }] } }]) {
      assertHas(await device.call("http_request", { url: https(), timeout_ms: 60_000, ...input }), { status: 200 });
    }
  });
  report("http_request at its deepest", meters);
  assert.ok(meters.xsStackSlots < LEAST_STACK_SLOTS, `${meters.xsStackSlots} slots`);
});

test.run();
