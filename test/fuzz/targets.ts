// The parsers of modules/. This file runs on every engine.
import * as assert from "uvu/assert";
import { Failure } from "../../modules/base/failure";
import { Budget } from "../../modules/base/memory/budget";
import { buildResult } from "../../modules/base/memory/heap";
import { formatUrl, parseUrl } from "../../modules/base/url/url";
import { formatCredential, parseCredential } from "../../modules/credentials/credential";
import { registerFilesGroup } from "../../modules/groups/cap_files";
import { registerWebFetchGroup } from "../../modules/groups/cap_web_fetch";
import { MAX_LINE_BYTES, ResponseParser } from "../../modules/net/http/response-parser";
import { checkList, parseList } from "../../modules/policy/list";
import { allows, blocks, covers } from "../../modules/policy/match";
import { decodeText } from "../../modules/base/text/decode-text";
import { Document } from "../../modules/read/document";
import { chooseExtractor } from "../../modules/read/modes";
import { resolverFor } from "../../modules/read/references";
import { Robots } from "../../modules/read/robots";
import { Workspace } from "../../modules/read/store/workspace";
import { reply } from "../support/bytes";
import { fakeDevice } from "../support/fake-device";
import { fakeHost } from "../support/fake-host";
import { parseReads, pumpThrough } from "../support/stages";
import { inPieces, mutate } from "./mutate";
import * as samples from "./samples";
import type { Target } from "./trial";

const BASE = parseUrl("https://a.test:8443/v1/page?q");
const PATTERNS = parseList("https://a.test:8443/v1/,203.0.113.0/24,b.test").patterns;
const PORTS = fakeHost().ports;

const words = (text) => text.split(" ");
const URL_WORDS = words("/ \\ .. /. %2e %25 % %2f ? # @ : :: [ ] ; . 0x \t * = , /0 /128 https://");
const JSON_WORDS = words('{ } [ ] " : , \\ \\u \\ud800 \\u0000 {"a": null "x", 0, - . e');
const MARKUP_WORDS = words(
  "< > </ /> = \" ' & &# &amp; <!-- --> <![CDATA[ ]]> <? <p> <a> </a> <b> <li> <ol> <td> <tr> <table> <pre> <h1> " +
    "<div> </div> <blockquote> <script> <title> <article> <item> <entry> <url> \n",
);

function drain(sink, pieces) {
  for (const piece of pieces) if (!sink.write(piece)) return;
  sink.end();
}

/** As `web_fetch` reads a body. An offset past the end keeps a reader going, where a full page would stop it. */
async function extract(input, contentType, pieces, random) {
  const lease = new Budget().lease();
  const extractor = chooseExtractor(input);
  await extractor.prepare?.({ lease, reserve() {}, wait() {} }, { now: () => 0 });
  const window = { lease, cap: random.size(12), offset: random.pick([0, 0, 3, 2 ** 31 - 1]) };
  const extraction = extractor.start(window, { path: "/", type: contentType });
  const options = { type: contentType, isData: extractor.isData, resolve: resolverFor(BASE) };
  await pumpThrough(pieces, new Document(PORTS, lease, { ...options, reader: extraction.reader }).stages);
  const result = extraction.result();
  buildResult(PORTS, result);
}

function documentIn(modes, contentType) {
  return (pieces, random) => extract(random.pick(modes), contentType, pieces, random);
}

function queryOn(field, documents, contentType) {
  return (bytes, random) =>
    extract({ [field]: decodeText(bytes) }, contentType, [new TextEncoder().encode(random.pick(documents))], random);
}

/** The registry turns an escaped exception into `InternalError`, so that code is the finding. */
async function wholeCall(serve, tool, input) {
  const device = fakeDevice({ serve });
  registerWebFetchGroup(device.porthole);
  registerFilesGroup(device.porthole);
  device.files.put("f", "stored");
  const result = await device.call(tool, input);
  device.assertReleased();
  if (result.code) throw new Failure(result.code, result.error, result.hint);
}

const ODD_VALUES = [null, true, 0, -1, 0.5, 1e99, "", "\ud800", [], [[]], [null], {}, { a: {} }];

/** Most edits of JSON text end at `JSON.parse`. This changes values, and keeps the text well formed. */
function withOddValues(json, random) {
  const changed = (value) => decodeText(mutate({ samples: [`${value} `], words: URL_WORDS }, random));
  const odd = (value) => (typeof value === "object" || random.below(2) ? random.pick(ODD_VALUES) : changed(value));
  return JSON.stringify(JSON.parse(json, (key, value) => (key && random.below(5) === 0 ? odd(value) : value)));
}

const isNamedFailure = (error) => error instanceof Failure && error.code !== "InternalError";
const inModes = (names) => words(names).map((mode) => ({ mode }));

export const PORTABLE_TARGETS: Record<string, Target> = {
  url: {
    samples: samples.URLS,
    words: URL_WORDS,
    refusals: ["InvalidUrl", "InvalidPort"],
    parse(bytes, random) {
      const url = parseUrl(decodeText(bytes), random.pick([BASE, undefined]));
      assert.not.match(url.host + url.path + url.query, /[^!-~]/, "a request line could be split");
      for (const pattern of PATTERNS) assert.ok(!allows(pattern, url) || blocks(pattern, url), "a block is narrower");
      assert.is(formatUrl(parseUrl(formatUrl(url))), formatUrl(url));
    },
  },
  list: {
    samples: samples.LISTS,
    words: URL_WORDS,
    refusals: ["InvalidPolicy"],
    parse(bytes) {
      const text = decodeText(bytes);
      for (const pattern of parseList(text).patterns) assert.type(covers(pattern, PATTERNS[0]), "boolean");
      assert.equal(parseList(checkList(text)).problems, [], "a list that was accepted cannot be read back");
    },
  },
  credential: {
    samples: samples.CREDENTIALS.map(formatCredential),
    words: [...URL_WORDS, " ", "\r\n"],
    refusals: ["InvalidInput", "InvalidPolicy"],
    parse(bytes) {
      const credential = parseCredential(decodeText(bytes));
      assert.equal(parseCredential(formatCredential(credential)), credential);
    },
  },
  input: {
    samples: samples.INPUTS,
    words: JSON_WORDS,
    refusals: isNamedFailure,
    parse(bytes, random) {
      const text = random.below(4) ? withOddValues(random.pick(samples.INPUTS), random) : decodeText(bytes);
      const tool = /"(mode|multipart|form|traverse)"/.test(text) ? "web_fetch" : "http_request";
      return wholeCall(() => reply('{"a":"<p>b"}'), tool, text);
    },
  },
  http: {
    samples: samples.RESPONSES,
    words: ["\r\n", "\n", ": ", " ", "0\r\n", "1\r\nx\r\n", "a: b\r\n", "Location: ", "HTTP/1.1 100\r\n\r\n", "ffffff"],
    refusals: ["RequestFailed"],
    stream(pieces, random) {
      const options = { choice: random.pick([["*"], undefined]), lineBytes: random.pick([MAX_LINE_BYTES, 512]) };
      const parser = new ResponseParser(random.pick(["GET", "HEAD"]), options, () => true);
      parseReads(parser, pieces);
      parser.end();
    },
  },
  exchange: {
    samples: samples.RESPONSES,
    refusals: isNamedFailure,
    parse(bytes, random) {
      function serve(_, peer) {
        for (const piece of inPieces(bytes, random)) peer.send(piece);
        peer.end();
      }
      const input = random.pick([{ response_headers: ["*"] }, { save_path: "a/b" }, { offset: 1, max_body_bytes: 3 }]);
      return wholeCall(serve, "http_request", { url: "http://a.test/", ...input });
    },
  },
  json: {
    samples: samples.JSON_DOCUMENTS,
    words: JSON_WORDS,
    refusals: ["ExtractionFailed"],
    stream: documentIn([...inModes("outline outline"), ...samples.FILTERS.map((jq) => ({ jq }))], "application/json"),
  },
  jq: {
    samples: samples.FILTERS,
    words: words('. [ ] [] { } | , : " ? ( ) - .a keys length \\'),
    refusals: ["InvalidInput", "ExtractionFailed"],
    parse: queryOn("jq", samples.JSON_DOCUMENTS, "application/json"),
  },
  html: {
    samples: samples.PAGES,
    words: MARKUP_WORDS,
    refusals: ["ExtractionFailed"],
    stream: documentIn([...inModes("markdown text article links metadata"), { selector: "div p, a" }], "text/html"),
  },
  selector: {
    samples: samples.SELECTORS,
    words: [" ", ...words("> , . # [ ] = \" ' * : \\ p")],
    refusals: ["InvalidInput", "ExtractionFailed"],
    parse: queryOn("selector", samples.PAGES, "text/html"),
  },
  feed: {
    samples: samples.FEEDS,
    words: [...MARKUP_WORDS, ...JSON_WORDS],
    refusals: ["ExtractionFailed"],
    stream: documentIn(inModes("feed feed sitemap"), "application/xml"),
  },
  robots: {
    samples: samples.ROBOTS,
    words: ["\n", "\r", "*", "$", "%", "#", ":", "\nDisallow: /", "\nAllow: /", "\nUser-agent: *"],
    refusals: [],
    stream(pieces) {
      const robots = new Robots("porthole", new Workspace(new Budget().lease()));
      drain(robots, pieces);
      assert.type(robots.allows("/v1/a.php?%C3%A9"), "boolean");
    },
  },
};
