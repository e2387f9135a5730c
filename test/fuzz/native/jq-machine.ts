import { compileFilter, leaseOf } from "../../modules/extract/json/support";

/** Between them they have every kind of node, fold, place and step of a path. */
const FILTERS = [
  ...[".", ".a", ".a[1].b", ".[]", ".[1:3]", ".a[1:][]", ".[]?[2:9]", "[.[].a]", ".[-2:]", ".[-1], .[0], length"],
  ...["keys", "keys_unsorted", "to_entries", "to_entries[]", "del(.a, .b)", "{a, b: .b[0], n: length}", "reverse[:2]"],
  ...[
    "add",
    "min, max",
    "sort",
    "unique",
    "max_by(.a)",
    "sort_by(.a) | .[:2]",
    "sort_by(.a) | reverse | map(.b) | .[0]",
  ],
  ...["group_by(.a) | map({a: .[0].a, n: length, sum: (map(.b) | add)})", "unique_by(type) | .[-1]", "last(.[])"],
  ...["first(.[] | select(.a > 1))", "[limit(2; .[] | .a)], any(.[]; .b)", ".[0] as $n | [limit($n; .[])]"],
  ...["reduce .[] as [$x, {b: $y}] (0; . + $x + $y)", "[foreach .[] as $x (null; . + $x; [., $x])]", "(.[] | .a), 1"],
  ...["[.. | numbers]", "[paths]", "[leaf_paths] as $all | [getpath($all[])]", "(.. | strings) |= ascii_upcase"],
  ...[".[] | (.a // .b)?", "map(try error catch .)", "try map(.a + 1) catch 0", "try .[] catch .", "map(error)"],
  ...["tojson | fromjson", "map(fromjson?)", 'map(tostring) | join(",")', "with_entries(.value |= length)", "flatten"],
  ...[".[0] * .[1]", ".[0] - .[1]", ".[0] < .[1]", "contains(.[0])", "setpath(.[0]; .[1])", "delpaths(.)", ".[.[0]]"],
  ...[
    "def f(g): if length > 1 then .[1:] | f(g) else g end; f(.[0])",
    "[range(.[0])] | length",
    "walk(.)",
    "transpose",
  ],
  ...[".[] | [length, .[:2], .[-2:]]", '.[1] as $p | .[0] | [match($p; "g").string]', "INDEX(.a)", 'has("a"), has(1)'],
];

const DOCUMENTS = [
  '[{"a":2,"b":1.50},{"a":"é\\n","b":[1,{"c":null}]},{"a":2,"b":-3e2},{"b":true}]',
  '{"a":[1,{"b":"x"},3],"b":["y"],"a":{}}\n{"a":[]}',
  '[3,1,2,1.0,12345678901234567890] [[1,{"b":2}],["a",0]]',
  `["${"é😀\\t".repeat(150)}","[1,{\\"a\\":2}]"]`,
];

function describe(text: string): string {
  const { plan, givesMany, image } = compileFilter(text, leaseOf());
  return `${plan} ${Number(givesMany)} ${Buffer.from(image).toString("hex")}\n`;
}

export const maxLength = 2000;
export const env = { FILTERS: FILTERS.map(describe).join("") };
export const samples = FILTERS.flatMap((_, at) => DOCUMENTS.map((text) => `${String.fromCharCode(at)}\x07\x40${text}`));
