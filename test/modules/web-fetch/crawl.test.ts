import { test } from "uvu";
import * as assert from "uvu/assert";
import { bytesOf, redirect, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { HTML, webDevice } from "./support";

const page = (...links) => reply(`<title>T</title>${links.map((it) => `<a href="${it}">x</a>`).join("")}`, HTML);
const robots = (...paths) => reply(`User-agent: *\n${paths.map((it) => `Disallow: ${it}\n`).join("")}`);

/** `routes` maps a target on a.test, or a host and target, to a reply or a handler. The rest is 404. */
function site(routes, options = {}) {
  const nameOf = ({ headers, target }) => (headers.host === "a.test" ? target : headers.host + target);
  const serve = (request, peer) => {
    const route = routes[nameOf(request)] ?? reply("", {}, 404);
    return typeof route === "function" ? route(peer) : route;
  };
  const device = webDevice({ allow: "a.test,b.test", serve, ...options });
  return Object.assign(device, {
    crawl: (traverse = {}, input = {}) => device.fetch({ traverse: { max_pages: 25, ...traverse }, ...input }),
    asked: () => device.requests.map(nameOf),
  });
}

const pathsOf = ({ body }) => body.pages.map((it) => it.url.replace("http://a.test", ""));

test("a page is summarised, and its assets are gathered", async () => {
  const html =
    '<title>T</title><meta name=description content=D><h1 style="color:#ABC">H</h1><img src=i.png><a href=/>x</a>';
  const [url, images, colors] = ["http://a.test/", ["http://a.test/i.png"], ["#abc"]];
  const first = { url, status: 200, title: "T", description: "D", headings: ["H"], links: [url], images, colors };
  const body = { url, page_count: 1, pages: [{ ...first, text: "H x" }], assets: { images, colors } };
  assert.equal(await site({ "/": reply(html, HTML) }).crawl(), { status: 200, url, body, truncated: false });
});

test("a summary has each part of a page", async () => {
  const html = `<title>T</title><meta name="description" content="D"><meta name="theme-color" content="#0AF">
    <style>#add { color: #112233 } a { color: rgb(1, 2, 3) }</style><h1>One <i>two</i></h1><p style="color:#fff">Text
    <img src="a.png"><div hidden><a href="/menu">Hidden</a></div><script>"#123456"</script>10<sup>5</sup> <s>no</s>`;
  assertHas((await site({ "/": reply(html, HTML) }).crawl({ max_pages: 1 })).body.pages[0], {
    title: "T",
    description: "D",
    headings: ["One two"],
    links: ["http://a.test/menu"],
    images: ["http://a.test/a.png"],
    colors: ["#0af", "#112233", "rgb(1, 2, 3)", "#fff"],
    text: "One two Text 10^5 ~~no~~",
  });
});

test("a summary is bounded", async () => {
  const part = (_, i) =>
    `<h2 style="color:#${100 + i}">${i}</h2><a href="/${i}"><img src="/${i}"></a>${"x".repeat(200)}`;
  const result = await site({ "/": reply(Array.from({ length: 40 }, part).join(""), HTML) }).crawl({ max_pages: 1 });
  const lengths = ["headings", "links", "images", "colors", "text"].map((name) => result.body.pages[0][name].length);
  assert.equal([lengths, result.truncated], [[16, 30, 24, 20, 4000], false]);
});

test("the crawl is breadth first, within the origin, without fragments or repeats", async () => {
  const device = site({
    "/": page("/a#x", "/b?q", "/a", "http://b.test/", "https://a.test/s", "http://a.test:81/", "/#top"),
    "/a": page("/deep", "/", "b?q"),
    "/b?q": page("/last"),
    "/deep": page(),
  });
  assert.equal(pathsOf(await device.crawl({ max_pages: 4 })), ["/", "/a", "/b?q", "/deep"]);
  assert.equal(device.asked(), ["/robots.txt", "/", "/a", "/b?q", "/deep"]);
  device.assertReleased();
});

test("discovery goes past the 30 links that a page lists", async () => {
  const others = Array.from({ length: 150 }, (_, i) => (i % 2 ? `http://b.test/${i}` : `/no/${i}`));
  const result = await site({ "/robots.txt": robots("/no"), "/": page(...others, "/x"), "/x": page() }).crawl();
  assert.equal([pathsOf(result), result.body.pages[0].links.length], [["/", "/x"], 30]);
});

test("a failing page is listed with its status or error, and the crawl goes on", async () => {
  const device = site({
    "/": page("/gone", "/drop", "/pic", "/run.sh", "/away", "/end"),
    "/drop": (peer) => peer.end(),
    "/pic": reply("x", { "Content-Type": "image/png" }),
    "/away": redirect(302, "http://b.test/"),
    "/end": page(),
  });
  const [, gone, drop, pic, code, away, end] = (await device.crawl()).body.pages;
  assert.equal(gone, { url: "http://a.test/gone", status: 404 });
  assertHas(drop, { error: /connection closed/, status: undefined });
  assertHas(pic, { error: /not text/ });
  assertHas(code, { error: /code/ });
  assertHas(away, { error: /out of the site/ });
  assertHas(end, { status: 200, title: "T" });
  assert.not.ok(device.asked().some((it) => it.startsWith("b.test") || it === "/run.sh"));
  device.assertReleased();
});

test("a failing first page fails the call", async () => {
  assertHas(await site({}).crawl(), { code: "StatusNotAccepted", status: 404 });
  const device = site({});
  assertHas(await device.crawl({}, { url: "http://a.test/a.py" }), { code: "CodeRefused" });
  assertHas(await device.crawl({}, { url: "http://c.test/" }), { code: "DomainNotAllowed", retryable: false });
  assert.equal(device.asked(), []);
});

test("a page that redirects lead to is listed once", async () => {
  const moved = (to) => redirect(301, to);
  const device = site({
    "/": page("/home", "/old", "/new"),
    "/home": moved("/"),
    "/old": moved("/new"),
    "/new": page(),
  });
  assert.equal(pathsOf(await device.crawl()), ["/", "/new"]);
});

test("forbidden pages are skipped, even behind a redirect, and a forbidden root fails", async () => {
  const routes = { "/robots.txt": robots("/no"), "/": page("/no/1", "/via", "/yes"), "/via": redirect(302, "/no/2") };
  const device = site({ ...routes, "/yes": page() });
  assert.equal(pathsOf(await device.crawl()), ["/", "/yes"]);
  const refused = await device.crawl({}, { url: "http://a.test/no" });
  assertHas(refused, { code: "RobotsDisallowed", retryable: false, status: undefined });
  assert.not.ok(device.asked().some((it) => it.startsWith("/no")));

  const careless = site(routes);
  await careless.crawl({ respect_robots: false, max_pages: 2 });
  assert.equal(careless.asked(), ["/", "/no/1"]);
});

test("robots.txt allows all with 4xx, and forbids all with 5xx or no answer", async () => {
  assert.equal(pathsOf(await site({ "/robots.txt": reply("", {}, 403), "/": page() }).crawl()), ["/"]);
  for (const answer of [
    reply("", {}, 503),
    (peer) => peer.end(),
    () => {},
    "not HTTP\r\n",
    redirect(302, "/robots.txt"),
  ]) {
    const device = site({ "/robots.txt": answer, "/": page() });
    assertHas(await device.crawl(), { error: /robots\.txt could not be read/, retryable: true });
    assert.not.ok(device.asked().includes("/"));
  }
});

test("landing on another origin reads its robots.txt, and leaves secrets behind", async () => {
  const routes = {
    "/robots.txt": robots("/yes"),
    "/": redirect(301, "http://b.test/"),
    "b.test/": page("/no", "/yes", "/z"),
  };
  const device = site({ ...routes, "b.test/robots.txt": robots("/no"), "b.test/yes": page() });
  const result = await device.crawl({ max_pages: 2 }, { headers: { Authorization: "secret" } });
  assert.equal([result.url, pathsOf(result)], ["http://b.test/", ["http://b.test/", "http://b.test/yes"]]);
  assert.equal(device.asked(), ["/robots.txt", "/", "b.test/", "b.test/robots.txt", "b.test/yes"]);
  assert.equal(
    device.requests.map((it) => "authorization" in it.headers),
    [true, true, false, false, false],
  );
  assertHas(await site({ ...routes, "b.test/robots.txt": robots("/") }).crawl(), { code: "RobotsDisallowed" });
});

test("pages shrink alike to fit the cap, and are left out only when their URLs do not fit", async () => {
  const links = Array.from({ length: 6 }, (_, i) => `/${i}`);
  const html = `<title>Title</title>${links.map((it) => `<a href=${it}></a><img src=${it}.png>`).join("")}${"wörd ".repeat(300)}`;
  const routes = Object.fromEntries(["/", ...links].map((it) => [it, reply(html, HTML)]));
  const crawl = async (max_body_bytes) => {
    const result = await site(routes).crawl({}, { max_body_bytes });
    assert.ok(result.truncated && bytesOf(JSON.stringify(result.body)).length <= max_body_bytes);
    assert.is(result.body.page_count, result.body.pages.length);
    return result.body.pages;
  };
  const pages = await crawl(5000);
  assert.is(pages.length, 7);
  assert.ok(pages.every((it) => it.title === "Title" && it.text === pages[0].text && it.text.length > 200));
  assert.match(pages[0].text, /^[wörd ]+…$/);
  assert.is((await crawl(500)).length, 3);
});

test("when time runs out the pages so far are kept, but a cancelled crawl gives nothing", async () => {
  const routes = { "/": page("/slow", "/never"), "/slow": () => {} };
  const late = await site(routes).crawl();
  assertHas(late, { truncated: true, hint: /timeout_ms/ });
  assert.equal(pathsOf(late), ["/", "/slow"]);

  const device = site({ ...routes, "/slow": () => void device.porthole.registry.cancel() });
  assertHas(await device.crawl(), { code: "Cancelled" });
  device.assertReleased();
});

test.run();
