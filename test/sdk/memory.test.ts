import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ESP32_C3_CREATION, ESP32_CREATION } from "../../simulator/engines/moddable/creation";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { boot } from "../shim/device";
import { chunk, CHUNKED_HEAD, concat, patternBytes, redirect, reply, sameBytes } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { loopbackServer } from "../support/loopback";

const MOST = 65_535;
const TEXT = { "Content-Type": "text/plain" };
const HEAPS = { "an ESP32": ESP32_CREATION, "an ESP32-C3": ESP32_C3_CREATION };

/** Runs `check` on a new machine beside a server that gives `serve(request)`. Afterwards a call must still work. */
function onMachine(options, serve, check) {
  return async () => {
    const server = await loopbackServer((request) => (request.target === "/alive" ? reply("yes") : serve(request)));
    const device = await boot(startModdableEngine, options);
    const get = (input = {}, path = "/") => device.request({ url: server.url(path), timeout_ms: 60_000, ...input });
    try {
      await check({ ...device, get, server });
      assert.is((await get({}, "/alive")).body, "yes");
    } finally {
      server.close();
      await device.stop();
    }
  };
}

/** `unit` over and over, then dots, to the largest body in UTF-8. */
function fullBody(unit) {
  const size = Buffer.byteLength(unit);
  return unit.repeat(Math.floor(MOST / size)) + ".".repeat(MOST % size);
}

function assertBody({ body, ...rest }, expected) {
  assert.ok(body === expected, `${body?.length} of ${expected.length} characters, with ${JSON.stringify(rest)}`);
}

async function readPages(get, path = "/") {
  const pages = [];
  for (let offset = 0, busy = 0; offset !== undefined;) {
    const page = await get({ max_body_bytes: MOST, offset }, path);
    if (page.code === "Busy" && ++busy < 100) continue;
    assert.ok(page.body && page.truncated === "next_offset" in page, JSON.stringify({ ...page, body: undefined }));
    pages.push(page.body);
    offset = page.next_offset;
  }
  return pages;
}

const plain = fullBody("The quick brown fox. ");
const mixed = fullBody("aé日😀");
const latin = fullBody("déjà vu ");
const escapes = fullBody('"\\\n\t\x01\x1f');
const binary = patternBytes(49_149);
const WHOLE_BODIES = {
  "plain text": [reply(plain, TEXT), plain],
  "characters of one to four bytes, in chunks": [concat(CHUNKED_HEAD, chunk(mixed), chunk("")), mixed],
  "Latin-1": [reply(Buffer.from(latin, "latin1"), { "Content-Type": "text/plain; charset=iso-8859-1" }), latin],
  "quotes and control characters": [reply(escapes, TEXT), escapes],
  "bytes that are not the UTF-8 of their label": [
    reply(new Uint8Array(MOST / 3).fill(0xff), { "Content-Type": "text/plain; charset=utf-8" }),
    fullBody("\ufffd"),
  ],
  "binary as base64": [reply(binary, { "Content-Type": "image/png" }), Buffer.from(binary).toString("base64")],
};

for (const [kind, [response, expected]] of Object.entries(WHOLE_BODIES)) {
  test(
    `on an ESP32's heap the largest body comes whole, twice running: ${kind}`,
    onMachine(
      {},
      () => response,
      async ({ get }) => {
        for (let time = 0; time < 2; time++) assertBody(await get({ max_body_bytes: MOST }), expected);
      },
    ),
  );
}

test(
  "the largest body comes whole on a device whose audit ring has filled",
  onMachine(
    {},
    ({ target }) => reply(target === "/" ? plain : "hi", TEXT),
    async ({ get }) => {
      for (let call = 0; call < 20; call++) await get({}, `/${call}/${"p".repeat(80)}`);
      assertBody(await get({ max_body_bytes: MOST }), plain);
    },
  ),
);

const plainOrMixed = ({ target }) => reply(target === "/mixed" ? mixed : plain, TEXT);

test(
  "the largest body, asked for twice at once, comes whole both times",
  onMachine({}, plainOrMixed, async ({ get }) => {
    const [first, second] = await Promise.all(["/", "/mixed"].map((path) => get({ max_body_bytes: MOST }, path)));
    assertBody(first, plain);
    assertBody(second, mixed);
  }),
);

test(
  "where an app runs both calls side by side, each gets its body, in pages or after a Busy if need be",
  onMachine({ callsAtOnce: 2 }, plainOrMixed, async ({ get }) => {
    const [first, second] = await Promise.all(["/", "/mixed"].map((path) => readPages(get, path)));
    assertBody({ body: first.join("") }, plain);
    assertBody({ body: second.join("") }, mixed);
  }),
);

test(
  "the largest body comes whole on an ESP32-C3 too",
  onMachine(
    { creation: ESP32_C3_CREATION },
    () => reply(mixed, TEXT),
    async ({ get }) => {
      const pages = await readPages(get);
      assert.is(pages.length, 1);
      assertBody({ body: pages.join("") }, mixed);
    },
  ),
);

test(
  "NULs, which take two bytes each in XS, come in pages that join exactly",
  onMachine(
    {},
    () => reply(fullBody("\0"), TEXT),
    async ({ get }) => {
      assertBody({ body: (await readPages(get)).join("") }, fullBody("\0"));
    },
  ),
);

const manyFields = (count, field) => Object.fromEntries(Array.from({ length: count }, (_, index) => field(index)));
const HUGE_HEADS = {
  "/many": reply(
    "hi",
    manyFields(3000, (index) => [`h${index}`, "v"]),
  ),
  "/long": reply("hi", { "X-Long": "é".repeat(15_000) }),
  "/long-name": reply("hi", { ["n".repeat(30_000)]: "v" }),
  "/long-type": reply("hi", { "Content-Type": `text/plain; ${"a=b;".repeat(7000)}` }),
  "/cookies": `HTTP/1.1 200 OK\r\n${"Set-Cookie: a=b\r\n".repeat(1800)}Content-Length: 2\r\n\r\nhi`,
  "/folded": `HTTP/1.1 200 OK\r\nX-Fold: a\r\n${" b\r\n".repeat(7000)}Content-Length: 2\r\n\r\nhi`,
  "/endless": `HTTP/1.1 200 ${"O".repeat(100_000)}`,
  "/far": redirect(302, `/alive?${"é".repeat(2000)}`),
  "/dots": redirect(302, `${"/a/..".repeat(800)}/alive`),
  "/too-far": redirect(302, `/${"a".repeat(30_000)}`),
};

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
/** The text of an input's members, beside its URL. Most are just under the line's limit of 6,144 bytes. */
const HUGE_INPUTS = [
  `"method":"POST","body":"${"x".repeat(200_000)}"`,
  `"method":"POST","body":"${"é".repeat(2950)}"`,
  `"method":"POST","body":${nested(2900)}`,
  ...[100, 20, 14].map((depth) => `"method":"POST","body":${nested(depth)}`),
  `"method":"POST","body":[${"0,".repeat(2900)}0]`,
  `"method":"POST","body":${JSON.stringify(manyFields(120, (index) => [`${"k".repeat(40)}${index}`, 1]))}`,
  `"headers":${JSON.stringify(manyFields(120, (index) => [`h${index}`, "v".repeat(35)]))}`,
  `"headers":{"a":"${"v".repeat(5900)}"}`,
  `"response_headers":${JSON.stringify(new Array(120).fill("n".repeat(45)))}`,
  `"save_path":"${"a/".repeat(2900)}b"`,
  `"${"f".repeat(5900)}":1`,
];
const HUGE_PATHS = ["é".repeat(2900), " ".repeat(3900), "a/".repeat(2000), "../".repeat(1300), "%".repeat(3900)].map(
  (path) => `/${path}x`,
);

function assertOrderly(result, label) {
  assert.ok(result.status || result.code, label);
  assert.is.not(result.code, "InternalError", `${label}: ${result.error}`);
}

for (const [chip, creation] of Object.entries(HEAPS)) {
  const file = patternBytes(200_000);
  test(
    `${chip} saves a file larger than its heap`,
    onMachine(
      { creation },
      () => reply(file),
      async ({ get, flashPath }) => {
        assertHas(await get({ save_path: "in/big.bin" }), { saved_bytes: file.length, truncated: false });
        assert.ok(sameBytes(readFileSync(join(flashPath, "in/big.bin")), file));
      },
    ),
  );

  test(
    `no head aborts ${chip}`,
    onMachine(
      { creation },
      ({ target }) => HUGE_HEADS[target] ?? reply("hi"),
      async ({ get }) => {
        for (const path of Object.keys(HUGE_HEADS)) {
          assertOrderly(
            await get({ response_headers: ["*"] }, path).catch((error) => assert.unreachable(`${path}: ${error}`)),
            path,
          );
        }
      },
    ),
  );

  test(
    `no input aborts ${chip}`,
    onMachine(
      { creation },
      () => reply("hi"),
      async ({ send, server }) => {
        const inputs = [
          ...HUGE_INPUTS.map((members) => `"url":"${server.url()}",${members}`),
          ...HUGE_PATHS.map((path) => `"url":"${server.url(path)}"`),
        ];
        for (const members of inputs) {
          const label = `${members.slice(20, 80)} (${members.length})`;
          const result = send(`"tool":"http_request","input":{${members}}`);
          assertOrderly(await result.catch((error) => assert.unreachable(`${label}: ${error}`)), label);
        }
      },
    ),
  );

  test(
    `ever new names of fields and headers do not fill the key table of ${chip}`,
    onMachine(
      { creation },
      ({ target }) =>
        reply(
          "hi",
          manyFields(40, (index) => [`x-${target.slice(1)}-${index}`, "v"]),
        ),
      async ({ get }) => {
        for (let round = 0; round < 40; round++) {
          const body = manyFields(100, (index) => [`field-${round}-${index}`, 1]);
          const asObject = await get({ method: "POST", body });
          assertHas(asObject, { body: "hi" });
          const asText = await get(
            { method: "POST", body: JSON.stringify(body), response_headers: ["*"] },
            `/${round}`,
          );
          assertHas(asText, { body: "hi", headers_truncated: true });
        }
      },
    ),
  );
}

test.run();
