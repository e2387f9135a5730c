import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatUrl, parseUrl } from "../../../modules/base/url/url";

const BASE = "http://a.test:81/b/c/d?q";

test("it takes what models and servers write", () => {
  const table = [
    ["HTTPS://Example.COM", "https://example.com/"],
    ["https://example.com:443?x", "https://example.com/?x"],
    ["http://a.test/a b/ü😀?q=a b&r=東京#top", "http://a.test/a%20b/%C3%BC%F0%9F%98%80?q=a%20b&r=%E6%9D%B1%E4%BA%AC"],
    ["http://a.test/{id}?f={\"a\":'b'}", "http://a.test/%7Bid%7D?f={%22a%22:%27b%27}"],
    ["http://a.test/100%/%2F", "http://a.test/100%/%2F"],
    ["http://a.test/a/./b/../%2E%2e/c/..", "http://a.test/"],
    ["http://a.test\\@b.test/", "http://a.test/@b.test/"],
    ["http://a.test#@b.test/", "http://a.test/"],
    [" http://a.\ntest/x\r\n", "http://a.test/x"],
    ["http://xn--bcher-kva.test/", "http://xn--bcher-kva.test/"],
    ["http://0x7F.1/", "http://127.0.0.1/"],
    ["http://[0:0:1:0:0:0:0:A]:80/", "http://[0:0:1::a]/"],
  ];
  for (const [text, expected] of table) assert.is(formatUrl(parseUrl(text)), expected);
});

test("references resolve against a base", () => {
  const table = [
    ["", BASE],
    ["#f", BASE],
    ["?y", "http://a.test:81/b/c/d?y"],
    ["e?x=1", "http://a.test:81/b/c/e?x=1"],
    ["../../../e", "http://a.test:81/e"],
    ["/e", "http://a.test:81/e"],
    ["//b.test/e", "http://b.test/e"],
    ["\\\\b.test", "http://b.test/"],
    ["https:b.test", "https://b.test/"],
  ];
  for (const [text, expected] of table) assert.is(formatUrl(parseUrl(text, parseUrl(BASE))), expected);
});

test("it refuses the rest with a cause and a hint", () => {
  const table = [
    ["example.com", "InvalidUrl", /https:\/\//],
    ["http://", "InvalidUrl", /example\.com/],
    ["http://bücher.test/", "InvalidUrl", /xn--/],
    ["http://\u212aey.test/", "InvalidUrl", /xn--/],
    ["http://a.test@b.test/", "InvalidUrl", /Authorization/],
    ["http://a b.test/", "InvalidUrl", /example\.com/],
    ["http://1.2.3.256/", "InvalidUrl", /address/],
    ["http://[fe80::1%25en0]/", "InvalidUrl", /address/],
    ["http://a.test:0/", "InvalidPort", /65535/],
    ["http://a.test:8o/", "InvalidPort", /65535/],
    [`http://a.test/${"x".repeat(5000)}`, "InvalidUrl", /shorter/],
    [`http://a.test/${"東".repeat(3000)}`, "InvalidUrl", /shorter/],
    ["http://a.test/\ud83d", "InvalidUrl", /./],
  ];
  for (const [text, code, hint] of table) {
    assert.throws(
      () => parseUrl(text),
      (error) => error.code === code && hint.test(error.hint),
      text.slice(0, 40),
    );
  }
});

test.run();
