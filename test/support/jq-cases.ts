// Filters that every engine has to answer within its memory and stacks.

/** Records like those of a home hub, about `bytes` of them as JSON. */
export function longList(bytes) {
  return Array.from({ length: Math.ceil(bytes / 215) }, (_, at) => ({
    id: `${["light", "sensor", "switch"][at % 3]}.room_${at}`,
    state: at % 97 ? ["off", "idle"][at % 2] : "on",
    attributes: { name: `Room ${at} é`, level: (at * 7919) % 10007, modes: ["warm", "cold"], note: "n".repeat(40) },
    changed: new Date(1_700_000_000_000 + at * 60_000).toISOString().replace(".000", ""),
    power: (at % 40) / 4,
  }));
}

const sum = (numbers) => numbers.reduce((total, it) => total + it, 0);
const byLevel = (list) => [...list].sort((a, b) => b.attributes.level - a.attributes.level);
const inState = (list, state) => list.filter((it) => it.state === state);
const STATES = ["idle", "off", "on"];

/** Each filter, and the same in JavaScript. */
export const LONG_LIST_CASES = [
  ['.[] | select(.state == "on") | .id', (list) => inState(list, "on").map((it) => it.id)],
  ['map(select(.id | test("^light.*9$"))) | length', (list) => list.filter((it) => /^light.*9$/.test(it.id)).length],
  [
    "map(.power) | {n: length, mean: (add / length), most: max, last: .[-1]}",
    (list) => ({
      n: list.length,
      mean: sum(list.map((it) => it.power)) / list.length,
      most: 9.75,
      last: list.at(-1).power,
    }),
  ],
  ["sort_by(.attributes.level) | reverse | .[:3]", (list) => byLevel(list).slice(0, 3)],
  [
    "group_by(.state) | map({state: .[0].state, n: length, power: (map(.power) | add)})",
    (list) =>
      STATES.map((state) => ({
        state,
        n: inState(list, state).length,
        power: sum(inState(list, state).map((it) => it.power)),
      })),
  ],
  [
    "reduce .[] as $it ({}; .[$it.state] += 1)",
    (list) => Object.fromEntries(["on", "idle", "off"].map((state) => [state, inState(list, state).length])),
  ],
  [
    "sort_by(-.attributes.level) | map(.id) | .[:2]",
    (list) =>
      byLevel(list)
        .slice(0, 2)
        .map((it) => it.id),
  ],
  [
    '"on" as $on | length, (.[] | select(.state == $on).power)',
    (list) => [list.length, ...inState(list, "on").map((it) => it.power)],
  ],
  ['[.. | objects | select(.name == "Room 300 é").level]', (list) => [list[300].attributes.level]],
  ['.[] as $it | select($it.state == "on") | "\\($it.id)!"', (list) => inState(list, "on").map((it) => `${it.id}!`)],
  ['[.[].id | split(".")[0]] | unique', () => ["light", "sensor", "switch"]],
];

/** Each filter, and what its result has, on `{"a": "é1"}`. */
export function deepFilters() {
  const nested = (depth, wrap, inner) => Array.from({ length: depth }).reduce((it) => wrap(it), inner);
  const refused = { code: "InvalidInput" };
  const failed = { code: "ExtractionFailed" };
  return [
    [nested(20, (it) => `{b:${it}}`, ".a"), { body: nested(20, (b) => ({ b }), "é1") }],
    [nested(28, (it) => `"\\(${it})"`, ".a"), { body: "é1" }],
    [nested(17, (it) => `if .a then ${it} end`, ".a"), { body: "é1" }],
    [`${nested(18, (it) => `map(${it})?`, ".")} | length`, { body: 0 }],
    [nested(16, (it) => `reduce .a as[$x](0;${it})`, "1"), failed],
    [nested(200, (it) => `[${it}]`, "."), refused],
    [nested(120, (it) => `{a:${it}}`, "."), refused],
    [`.a${"+.a".repeat(160)}`, refused],
    [`[${".a,".repeat(160)}.a]|length`, { body: 161 }],
    [`{${"a,".repeat(63)}a}`, { body: { a: "é1" } }],
    [`{${"a,".repeat(250)}a}`, refused],
    [`"${"\\(.)a".repeat(100)}"|length`, { body: 1100 }],
    [`. as [${"$a,".repeat(160)}$a]|1`, refused],
    [".a".repeat(64), failed],
    [".a".repeat(256), refused],
    ["reduce range(150) as $i (.; [.]) | [. == ., contains(.)]", { body: [true, true] }],
    ["def count: if . < 100 then . + 1 | count + 1 else 0 end; 0 | count", { body: 100 }],
    ["def deeper: 1 + deeper; deeper", failed],
    ['.a | gsub("(?<x>É|(\\\\d)+)"; "<\\(.x | @uri)>"; "i")', { body: "<%C3%A9><1>" }],
    [
      ".a | {a: .} | tojson | fromjson | with_entries(.value |= (.[1:] | tonumber * 864e2 | todate))",
      { body: { a: "1970-01-02T00:00:00Z" } },
    ],
    ['"2024-02-29T10:00:00Z" | fromdate | strftime("%a %e %b")', { body: "Thu 29 Feb" }],
    ['.a | test("[")', refused],
    [".a | error", failed],
  ];
}
