// Sound inputs for mutation to start from. Each tries to hold every construct of its language once.
import { chunk, CHUNKED_HEAD, concat, redirect, reply } from "../support/bytes";

export const URLS = [
  "https://a.test:8443/v1/./x/../%2e%2E/é y;p?q='1'&r=%zz#top",
  "http://[::ffff:10.0.0.1]:80/",
  " HTTP:\\\\0x7f.1\\a",
  "http://203.0.113.9./v1/%252e%252e/admin",
  "../up?x",
  "//b.test./v1/",
];

export const LISTS = [
  "a.test, *.b.test; =c.test\n.d.test.:443",
  "203.0.113.0/24,10.0.0.1:80,[2001:db8::1]:443,2001:db8::/32",
  "https://a.test:8443/v1/%7Euser/,localhost,*",
];

export const CREDENTIALS = [
  { host: "a.test", secret: "first-secret" },
  { host: "https://a.test/v1/", header: "X-Key", secret: "second secret" },
  { host: "*.b.test:443", query: "key", secret: "third=secret" },
];

export const INPUTS = [
  '{"url":" http://a.test/x ","method":"post","headers":{"X-A":1},"body":{"a":[1,null]},"timeout_ms":"5000"}',
  '{"url":"http://a.test/","offset":2,"max_body_bytes":9,"headers":null}',
  '{"url":"http://a.test/","save_path":"a/./b.txt","max_file_bytes":4,"response_headers":["*"],"follow_redirects":false}',
  '{"url":"http://a.test/","mode":"selector","selector":"p","response":{"accept":[200]}}',
  '{"url":"http://a.test/","method":"POST","multipart":[{"name":"a","value":"b","filename":"c"},{"name":"f","path":"f"}]}',
  '{"url":"http://a.test/","method":"PUT","form":{"a b":"c&d"},"jq":".a"}',
  '{"url":"http://a.test/","traverse":{"max_pages":2,"respect_robots":true}}',
];

export const RESPONSES = [
  reply("héllo", { "Content-Type": 'text/plain; charset="iso-8859-1"', ETag: '"a"', "Set-Cookie": "a=b" }),
  concat(CHUNKED_HEAD, chunk("one"), "3;x=y\r\ntwo\r\n0\r\nTrailer: v\r\n\r\n"),
  "HTTP/1.1 103 Early Hints\nLink: </a>\n\nHTTP/1.0 200\nX-Fold: a\n\tb\nConnection: close\n\nuntil the end",
  "HTTP/1.1 304 Not Modified\r\nContent-Length: 5, 5\r\nContent-Encoding: identity\r\n\r\n",
  reply(Uint8Array.of(0x89, 0x50, 0, 0xff), { "Content-Type": "image/png" }),
  redirect(307, "../next?é", "moved"),
];

export const JSON_DOCUMENTS = [
  '{"a":{"b":[1,-2.5e3,true,null,"x\\n\\u00e9\\ud83d\\ude00"]},"items":[{"id":1,"name":"é"},{"id":2,"name":""}],"":{}}',
  ' [ [], {"a": "b", "a": 0.1}, [[1, 2], [3]], "text", false ] ',
  '"only a string"',
];

export const FILTERS = [
  ".",
  ".a.b[1:3]",
  ".items[] | {id, n: .name}",
  "[.items[].id] | length",
  '.["a"] | keys',
  ".[-1]",
  ".[2][][0]",
  '.items | map(select(.id > 0 and (.name | test("^[a-z]+(x|\\\\d{1,2})?$"; "i")))) | sort_by(-.id) | .[:2]',
  "[..] | group_by(type) | map({(.[0] | type): length}) | add",
  'reduce paths as [$a, $b] ({}; .["\\($a)"] += [$b]) | del(.a[0]) | tojson | @base64',
  "def f($n): if $n < 3 then f($n + 1), $n else try error catch . end; [limit(3; f(0))] | @csv",
  '1700000000 | todate | gsub("(?<d>\\\\d)"; .d) | strptime("%FT%TZ") | mktime',
  '{"k": [.a.b[-2:]], l: .items | length}',
];

export const PAGES = [
  `<!doctype html><html lang=en><head><meta charset=utf-8><title>T &amp; t</title><base href="/b/">
<meta property="og:title" content='x'><link rel=canonical href=c><style>p{}</style><script>a<b</script></head>
<body><nav><a href="/">Home</a></nav><main><article id=m class="x y"><h1>Head</h1><p>One <b>two <i>three</b></i>
&#x1F600;&eacute;&bogus <a href="../r?a=1&b">link</a><br><img src=i.png alt="alt"><!-- note --></article></main>`,
  `<div><p>a<ul><li>b<ol start=9><li><code>c\`</code></ol></ul><blockquote><pre>  d\n e</pre></blockquote><hr>
<table><tr><th>h|<td colspan=2>i<tr><td><table><td>j</table></table><dl><dt>k<dd>l</dl><svg><![CDATA[m]]></svg>
<textarea><p></textarea><p hidden>n<select><option>o</select></div>`,
];

export const SELECTORS = ["div > p, a[href]", "#m.x h1", "[class='x y'] *", 'ul li > ol,td[colspan="2"]'];

export const FEEDS = [
  `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><title>T</title><item>
<title><![CDATA[A <b>]]></title><link>/a</link><guid>g</guid><pubDate>Mon, 01 Jan 2024 00:00:00 GMT</pubDate>
<description>&lt;p&gt;d&#233;</description></item></channel></rss>`,
  `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/x/"><title type="html">T</title><entry><title>A</title>
<link rel="alternate" href="a"/><updated>2024-01-01T00:00:00Z</updated><content type="xhtml"><div>c</div></content></entry></feed>`,
  '{"version":"1.1","title":"T","items":[{"id":"1","url":"/a","title":"A","content_html":"<p>c","date_published":"2024"}]}',
  "<urlset><url><loc>https://a.test/a</loc><lastmod>2024-01-01</lastmod></url><sitemap><loc>/s</loc></sitemap></urlset>",
];

export const ROBOTS = [
  "\ufeffUser-agent: *\r\nDisallow: /v1/*.php$ # why\nAllow: /é/%7e\n\nuser-agent: Porthole/1\nUser-agent: b\rdisallow: /*?\n",
];
