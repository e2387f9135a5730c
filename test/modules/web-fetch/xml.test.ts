import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../../support/fake-device";
import { serving } from "./support";

const DECLARATION = '<?xml version="1.0"?>';
const STATUS = '<status><relay id="1"/><temp>21</temp><hum>40</hum></status>';

const fetch = (body, type, input = {}) =>
  serving(body, type ? { "Content-Type": type } : {}, { size: 50 }).fetch(input);

test("XML passes through the modes for pages, whatever its label", async () => {
  for (const type of ["text/html", "application/xml", "text/plain", undefined]) {
    for (const xml of [STATUS, `<!-- a note -->\n${STATUS}`, `${DECLARATION}<time><b>1</b><i>2</i></time>`]) {
      for (const mode of ["markdown", "article"]) assertHas(await fetch(xml, type, { mode }), { body: xml }, type);
    }
  }
});

test("a page or a part of one is still read as HTML", async () => {
  for (const html of [
    `${DECLARATION}<!DOCTYPE html PUBLIC "a"><html><body>Text`,
    `${DECLARATION}<div>Text</div>`,
    "<section>Text</section>",
    "<app-root>Text</app-root>",
    "<marquee><p>Text",
    "Text<nobr>",
  ]) {
    assertHas(await fetch(html, "text/html"), { body: "Text" }, html);
  }
});

test("a selector reads XML by XML's rules, and writes it as it was sent", async () => {
  const fields = [
    "<link>https://a.test/?b&amp;c</link>",
    "<input><p>1<p>2</p></p></input>",
    "<title><![CDATA[a <b> & ]] c]]><b>d</b></title>",
    "<script><on/></script>",
    "<dc:pubDate>2024</dc:pubDate>",
    "<Größe>3</Größe>",
    "<温度>21</温度>",
    "<getCurrentWeatherConditionsResponse>4</getCurrentWeatherConditionsResponse>",
  ];
  const xml = `${DECLARATION}<data>${fields.join("")}</data>`;
  const selector = "link, input, title, script, pubDate, Größe, 温度, getCurrentWeatherConditionsResponse";
  for (const type of ["application/atom+xml; charset=utf-8", "text/html", undefined]) {
    assertHas(await fetch(xml, type, { selector }), { body: fields.join("\n"), hint: undefined }, type);
  }
  assertHas(await fetch(xml, "text/xml", { selector: "title > b, script on" }), { body: "<b>d</b>\n<on/>" });
});

test("a value that XML breaks off in does not look whole", async () => {
  assertHas(await fetch("<status><temp>2", "text/xml", { selector: "temp" }), { hint: /breaks off/ });
});

test("metadata and a crawl keep CDATA, and keep values apart", async () => {
  const xml = "<status><title><![CDATA[A & B]]></title><temp>21</temp><hum>40</hum></status>";
  assert.is((await fetch(xml, "text/xml", { mode: "metadata" })).body.title, "A & B");
  const { body } = await fetch(xml, "text/xml", { traverse: { max_pages: 1, respect_robots: false } });
  assertHas(body.pages[0], { title: "A & B", text: "A & B 21 40" });
});

test("XHTML is a page whose CDATA is text", async () => {
  const xhtml = `${DECLARATION}<html><body><p><![CDATA[1 < 2]]><br/>3</p></body></html>`;
  assertHas(await fetch(xhtml, "application/xhtml+xml"), { body: "1 < 2\n3" });
});

test.run();
