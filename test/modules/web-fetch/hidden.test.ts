import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../../support/fake-device";
import { allPages, serving } from "./support";

const POST =
  "The pump in the north greenhouse runs for twelve minutes at dawn, and again at dusk when the soil is dry.";
const TEXT_MODES = ["markdown", "text", "article"];

async function inEachMode(html, expected) {
  for (const mode of TEXT_MODES)
    assertHas(await serving(html).fetch({ mode }), expected, `${mode}: ${html.slice(0, 40)}`);
}

test("where hiding leaves a page all but empty, its hidden text is given, with a hint", async () => {
  for (const [start, end] of [
    ["<noscript>", "</noscript>"],
    ["<div hidden>", "</div>"],
    ['<div style="display: none">', "</div>"],
    ['<div aria-hidden="true"><noscript>', "</noscript></div>"],
  ]) {
    await inEachMode(`<p>Forum</p>${start}<p>${POST}<script>no()</script>${end}<p>Help`, {
      body: `Forum\n\n${POST}\n\nHelp`,
      hint: /text is hidden/,
    });
  }
});

test("a page that shows nothing gives its hidden text, however short", async () => {
  await inEachMode('<div style="visibility: hidden">21 °C</div>', { body: "21 °C", hint: /text is hidden/ });
});

test("hidden text is paged like any other", async () => {
  const device = serving(`<p>Wait</p><div hidden>${`<p>${POST}</p>`.repeat(80)}</div>`);
  for (const mode of TEXT_MODES) {
    const pages = await allPages(device, { mode, max_body_bytes: 1000 });
    assert.is(pages.join(""), `Wait${`\n\n${POST}`.repeat(80)}`);
  }
});

test("hidden text before a page's own is taken back, from every page of the answer", async () => {
  const device = serving(`<div hidden>${"<p>A menu of many words</p>".repeat(30)}</div>${`<p>${POST}</p>`.repeat(6)}`);
  for (const mode of TEXT_MODES) {
    assert.is((await allPages(device, { mode, max_body_bytes: 100 })).join(""), Array(6).fill(POST).join("\n\n"));
    assertHas(await device.fetch({ mode }), { hint: undefined });
  }
});

test("a page that hides most of its text says so", async () => {
  const html = `${`<p>${POST}</p>`.repeat(3)}<div hidden>${`<p>Secret. ${POST}</p>`.repeat(30)}</div>`;
  await inEachMode(html, { body: Array(3).fill(POST).join("\n\n"), hint: /Most of the page's text is hidden/ });
});

test("the parts that a page streams in hidden are shown", async () => {
  const html = `${`<p>${POST}</p>`.repeat(3)}<div hidden id="S:1"><p>Late. ${POST}</p></div>`;
  await inEachMode(html, { body: /Late/, hint: /text is hidden/ });
});

test("a page that a script builds gets a hint, and a small page with a script does not", async () => {
  const script = '<script src="/app.js"></script>';
  for (const body of [
    "",
    "<nav><a href=/>Home</a></nav><div id=root></div>",
    "<app-root></app-root>Help",
    "Loading…",
  ]) {
    await inEachMode(`<title>App</title><body>${body}${script}`, { hint: /built by a script/ });
  }
  await inEachMode(`<body><div id=now>21 °C</div>${script}`, { body: "21 °C", hint: undefined });
});

test("a meta refresh gets a hint with its target, in each mode that reads a page", async () => {
  for (const content of ["0; url=/docs/v2/", "5;URL='../docs/v2/'", "0, /docs/v2/"]) {
    const device = serving(`<META HTTP-EQUIV=Refresh content="${content}"><p>Moved`);
    for (const mode of [...TEXT_MODES, "links", "metadata"]) {
      assertHas(await device.fetch({ mode }), { hint: /on to http:\/\/a\.test\/docs\/v2\/ / }, mode);
    }
  }
  await inEachMode('<noscript><meta http-equiv=refresh content="0; url=/plain"></noscript>', { hint: /\/plain/ });
  for (const content of ["30", "30; url=/"]) {
    await inEachMode(`<meta http-equiv=refresh content="${content}"><p>21 °C`, { hint: undefined });
  }
});

test("a link that is too long to keep is left out, with a hint", async () => {
  for (const length of [600, 1900]) {
    const device = serving(`<a href="/${"日".repeat(length)}">long</a> <a href="/日">short</a>`);
    assertHas(await device.fetch(), { body: "long [short](http://a.test/%E6%97%A5)", hint: /URL over 2048/ });
    assertHas(await device.fetch({ mode: "links" }), { body: ["http://a.test/%E6%97%A5"], hint: /URL over 2048/ });
  }
  const long = serving(`<img src="${"x".repeat(3000)}"><b>a</b>`);
  assertHas(await long.fetch({ selector: "img" }), { body: /^<img src="x+…x+">$/, hint: /tag was too long/ });
  assertHas(await long.fetch({ selector: "b" }), { hint: undefined });
});

test.run();
