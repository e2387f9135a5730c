// A mix of calls, half of which fail, and the server that answers them.
import { Random } from "../fuzz/mutate";
import { bytesOf, chunk, CHUNKED_HEAD, concat, redirect, reply } from "./bytes";
import { assertHas } from "./fake-device";

const TEXT = "some text, é\n".repeat(40);
const WHOLE = reply(TEXT, { ETag: '"1"' });
const CUT = WHOLE.subarray(0, WHOLE.length - 100);
const SIZE = bytesOf(TEXT).length;
export const SOAK_FLASH_BYTES = 8192;

const ANSWERS = {
  text: WHOLE,
  chunks: concat(CHUNKED_HEAD, chunk("one"), chunk("two"), chunk("")),
  moved: redirect(302, "/text"),
  loop: redirect(302, "/loop"),
  away: redirect(302, "http://unlisted.test/"),
  missing: reply("no", {}, 404),
  nonsense: "SSH-2.0\r\n",
  huge: reply("", { "Content-Length": 1e9 }),
  json: reply('{"a":[1,{"b":2}]}', { "Content-Type": "application/json" }),
  page: reply('<h1>Title</h1><p>A <a href="/text">link</a>', { "Content-Type": "text/html" }),
};

/** `file` with an entity tag, from the start of `range` if there is one. */
export function rangeReply(file, range = "0") {
  const from = Number(/\d+/.exec(range)[0]);
  const covered = from ? `bytes ${from}-${file.length - 1}/${file.length}` : undefined;
  return reply(file.subarray(from), { ETag: '"1"', "Content-Range": covered }, from ? 206 : 200);
}

/** `hangUp(bytes)` sends its bytes and closes. A path that has no answer gets none. */
export function soakAnswer({ target, headers }, hangUp) {
  const name = target.split("?")[0].slice(1);
  if (name === "cut") return headers.range ? rangeReply(bytesOf(TEXT), headers.range) : void hangUp(CUT);
  return name === "stall" ? CUT : ANSWERS[name];
}

const request = (path, input, expected) => ({ tool: "http_request", path, input, expected });
const download = (path, input, expected) => ({ tool: "download", path, input: { path: "got", ...input }, expected });
const fetch = (path, input, expected) => ({ tool: "web_fetch", path, input, expected });

const SOAK_CALLS = [
  request("text", { response_headers: ["*"] }, { body: TEXT }),
  request("text", { max_body_bytes: 9 }, { truncated: true }),
  request("chunks", { method: "POST", body: { a: 1 } }, { body: "onetwo" }),
  request("moved", { save_path: "a/b/saved" }, { saved_bytes: SIZE }),
  request("missing", { save_path: "never" }, { status: 404 }),
  download("text", { overwrite: true }, { size: SIZE }),
  download("cut", { overwrite: true }, { size: SIZE }),
  fetch("json", { jq: ".a[1].b" }, { body: 2 }),
  fetch("page", {}, { body: /^# Title/ }),
  fetch("page", { mode: "links" }, { status: 200 }),
  request("cut", { save_path: "c/never" }, { code: "RequestFailed" }),
  request("stall", { save_path: "never", timeout_ms: 60 }, { code: "Timeout" }),
  request("silent", { timeout_ms: 20 }, { code: "Timeout" }),
  request("nonsense", {}, { code: "RequestFailed" }),
  request("loop", {}, { code: "TooManyRedirects" }),
  request("away", {}, { code: "DomainNotAllowed" }),
  request("huge", { save_path: "never" }, { code: "NoSpace" }),
  request("text", { save_path: "../out" }, { code: "PathOutOfScope" }),
  download("text", { path: "never", expected_checksum: "0".repeat(64) }, { code: "ChecksumMismatch" }),
  fetch("page", { jq: ".a" }, { code: "ExtractionFailed" }),
];

/** What the calls leave on the flash. */
export const SOAK_FILES = ["a", "a/b", "a/b/saved", "got"];

/** `send(tool, input)` makes a call, and `urlOf(path, number)` names the server for it. */
export function soaker(send, urlOf, { knowsFreeFlash = true } = {}) {
  const calls = SOAK_CALLS.filter(({ path }) => knowsFreeFlash || path !== "huge");
  const random = new Random(1);
  let made = 0;
  async function make({ tool, path, input, expected }, number) {
    const result = await send(tool, { url: urlOf(`/${path}?${number}`, number), timeout_ms: 60_000, ...input });
    assertHas(result, expected, `call ${number} to ${path}`);
  }
  return {
    /** Makes `count` calls, two at a time, each to a URL of its own. */
    async mix(count) {
      for (const end = made + count; made < end;) {
        await Promise.all([1, 2].map(() => make(random.pick(calls), ++made)));
      }
    },
    /** Each call once and in order, which leaves the same entries in the audit log every time. */
    async settle() {
      for (const [index, call] of calls.entries()) await make(call, index);
    },
  };
}
