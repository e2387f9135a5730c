import { test } from "uvu";
import * as assert from "uvu/assert";
import { fakeDevice } from "../../support/fake-device";

function assertAllowed(allow, block, urls, expected) {
  const { policy } = fakeDevice({ allow }).porthole;
  policy.setBlocklist(block);
  for (const url of urls) assert.is(policy.check(url).allowed, expected, `${block || allow}: ${url}`);
}

const on = (origin, paths) => paths.split(/\s+/).map((path) => origin + path);

test("a blocked path is blocked under both schemes, on the usual ports or on the one that it names", () => {
  const usual = ["http://a.test", "https://a.test", "http://a.test:443", "https://a.test:80"];
  const other = ["http://a.test:8443", "https://a.test:8443"];
  const admin = (origins) => origins.map((origin) => `${origin}/admin/x`);
  for (const block of ["https://a.test/admin/", "http://a.test/admin", "https://a.test/"]) {
    assertAllowed("*", block, admin(usual), false);
    assertAllowed("*", block, admin(other), true);
  }
  assertAllowed("*", "https://a.test:8443/admin/", admin(other), false);
  assertAllowed("*", "https://a.test:8443/admin/", admin(usual), true);
});

test("blocking a whole http origin, or a port, leaves https", () => {
  for (const block of ["http://a.test/", "a.test:80"]) {
    assertAllowed("*", block, ["http://a.test/x"], false);
    assertAllowed("*", block, ["https://a.test/x"], true);
  }
});

test("a blocked path is blocked in every spelling that some server takes for it", () => {
  const spellings = `/admin./ /admin. /admin.../x /admin%2e/ /admin%20/ /admin%20 /admin%09/ /admin.%20./x /%20admin/
    /admin%c2%a0/ /admin%c2%85/ /admin%00.html /admin%3fx /admin%23 /admin.;x/ /admin::$INDEX_ALLOCATION/x /%20/admin
    /admin%2520/ /%252561dmin /%c1%a1dmin /%e0%81%a1dmin /%u0061dmin /%ef%bd%81dmin /adm%c4%b1n /admin%c0%afx
    /admin${".".repeat(300)}/x /${"%20".repeat(300)}admin /${"/".repeat(300)}admin`;
  assertAllowed("*", "https://a.test/admin/", on("https://a.test", spellings), false);
  assertAllowed("*", "https://a.test/Über/all", on("https://a.test", "/über/all /%C3%9CBER./all/x"), false);
});

test("its neighbours are not", () => {
  const neighbours = "/ /admin.html /admins /.admin /ad.min /admin%20guide /admin:x /x/admin /%E4%B8%AD/ /caf%E9/";
  assertAllowed("*", "https://a.test/admin/", on("https://a.test", neighbours), true);
});

test("a path that climbs in any spelling is not under an allowed one, wherever in the path that stands", () => {
  const climbs = `%c0%ae%c0%ae/x .%C0%AE/x %e0%80%ae%e0%80%ae/x %f0%80%80%ae./x %f8%80%80%80%ae./x %fc%80%80%80%80%ae./x
    ..%c0%afx ..%c1%9cx ..%c1%1cx %c0%2e%c0%2e/x %25c0%25ae./x %u002e%u002e/x %ef%bc%8e%ef%bc%8e/x ..%ef%bc%8fx
    %e2%80%a5/x %e2%80%a4%ef%b9%92/x ..%e2%88%95x %25252e%25252e/x %25252525252e./x ..%20./x %20../x .../x ..%00x ..%c2%a0/x
    %c3%2f..%2f..%2fx`;
  for (const length of [1, 105, 110, 115, 118, 120, 122]) {
    assertAllowed("https://a.test/v1/", "", on(`https://a.test/v1/${"a".repeat(length)}/`, climbs), false);
  }
});

test("ordinary names stay under it, in any charset", () => {
  const names =
    "a..b a...b ..a a. 100%25 a%20b 日本語／歴史 😀 %C0-la-carte %C0%B4%C1%CB C%23 what%3F %ed%a0%80 %ud800 .well-known/x";
  assertAllowed("https://a.test/v1/", "", on("https://a.test/v1/", names), true);
});

test.run();
