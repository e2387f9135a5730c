// Random filters, documents and regular expressions. A template has `F` for a filter, `P` for a path and `V` for a value.
import { Random } from "../fuzz/mutate";

const lines = (text) => text.trim().split(/\s*¦\s*|\s*\n\s*/);

const VALUES = lines(String.raw`
  . ¦ . ¦ .a ¦ .a ¦ .b ¦ .b ¦ .c ¦ .a? ¦ .[0]? ¦ 0 ¦ 1 ¦ 2 ¦ -1 ¦ 2.5 ¦ null ¦ true ¦ "x" ¦ "a" ¦ "é" ¦ [] ¦ {} ¦ [1,"x"] ¦ {a:1}
  type ¦ (arrays | length) ¦ tojson`);

const PATHS = lines(String.raw`
  . ¦ .a ¦ .b ¦ .c ¦ .c[] ¦ .c[]? ¦ .[] ¦ .[] ¦ .[]? ¦ .[0] ¦ .[1] ¦ .[-1] ¦ .[:2] ¦ .[1:] ¦ .[-2:] ¦ .[1:3] ¦ .[].a ¦ .[]?.b?
  .[0].c ¦ ."a b" ¦ .["é"]? ¦ first ¦ last`);

const LASTING = lines(String.raw`
  F | F ¦ F | F ¦ F | F ¦ F | F ¦ F | F ¦ (F, F) ¦ [F] ¦ [F] | F ¦ {a: (F), b} ¦ {c: [F], a: (V)} ¦ {(V | tostring): (F)}
  map(F) ¦ map(F) | F ¦ map(select(F)) | F ¦ select(F) ¦ .[] | select(V == V) | F ¦ .c | map(F) ¦ .c | F
  if F then F else F end ¦ ((F) // (F)) ¦ ((F) and (F)) ¦ ((F) or (F)) ¦ not ¦ ((F) as $v | F)
  (V + V) ¦ (V - V) ¦ ((F) + (F)) ¦ ((F | tojson | fromjson) == (F)) ¦ ((F) < (F)) ¦ ((F) >= V) ¦ "<\(F)>" ¦ "\(V)\(F)"
  length ¦ length ¦ keys ¦ keys_unsorted ¦ has("a") ¦ has(1) ¦ type ¦ add ¦ min ¦ max ¦ sort ¦ unique ¦ any ¦ all ¦ flatten
  (.[] as $v | select($v | F) | [$v, V]) ¦ (.c[] as $v | $v | F) ¦ sort_by(V) | map(V) | F ¦ sort_by(F) | reverse | map(F) | .[:2] ¦ .. | F ¦ [.. | objects | V] ¦ (V as $v | F) ¦ (F, (.[] | F))
  sort_by(F) | F ¦ sort_by(V) | .[:2] ¦ sort_by(V) | reverse | F ¦ sort_by(V) | .[-1], .[0] ¦ unique_by(V) | F ¦ min_by(V) | F
  max_by(F) | F ¦ group_by(V) | F ¦ group_by(V) | map(F) ¦ group_by(V) | map([length, (.[0] | F), (map(V) | max)]) ¦ [.[]?] | reverse | F
  to_entries | F ¦ to_entries[] | .key, (.value | F) ¦ tostring ¦ tojson | fromjson ¦ [paths] ¦ [..] | length ¦ .. | scalars
  first(F) ¦ first(.[] | F) ¦ [limit(2; F)] ¦ limit(2; .[] | F) ¦ reduce .[] as $v (0; F) ¦ reduce (F) as $v (V; [., $v])
  foreach (F) as $v (0; . + 1; [., $v]) ¦ (. as [$v, {b: $w}] | [$w, F]) ¦ (. as {a: $v, $c} | $c, F) ¦ (def f: F; f, (F | f))
  (def f(g; $v): [g, $v]; f(F; V)) ¦ del(.a) ¦ del(.a, .c) | F ¦ del(.[0]) ¦ (.a = V) ¦ (.[0].b = V) ¦ getpath(["c", 0])
  contains(V) ¦ inside(V) ¦ {a: {b: 1}} * {a: .} ¦ [.[]?] | transpose ¦ ascii_upcase ¦ startswith("x") ¦ split("x") ¦ explode | implode
  @csv ¦ @tsv ¦ @base64 ¦ @html ¦ @json ¦ floor ¦ arrays ¦ objects ¦ values ¦ empty ¦ path(P) ¦ walk(if type == "number" then . + 1 else . end)`);

const CURRENT = lines(String.raw`
  ((F) == (F)) ¦ (F)? ¦ (try (F) catch "caught") ¦ (try error(V) catch .) ¦ if F then F end ¦ any(F) ¦ all(.[]; F) ¦ isempty(F) ¦ last(F) ¦ nth(1; F)
  skip(1; F) ¦ add(F) ¦ limit(0; F) ¦ (V * V) ¦ (V / V) ¦ (V % V) ¦ (- V) ¦ .[V] ¦ .[V]? ¦ .[V:V] ¦ has(V) ¦ in(V) ¦ abs ¦ round
  ((P) |= (F)) ¦ ((P) += V) ¦ ((P) //= V) ¦ ((P) = (F)) ¦ del(P) ¦ del((P), (P)) ¦ pick(P) ¦ [paths(F)] ¦ map_values(F) ¦ path(P | select(F))
  with_entries(.value |= (F)) ¦ with_entries(select(.value | F)) ¦ from_entries ¦ walk(F) ¦ setpath([V]; V) ¦ delpaths([[V], [V, V]]) ¦ getpath([V])
  join(V) ¦ index(V) ¦ rindex(V) ¦ indices(V) ¦ ltrimstr(V) ¦ rtrimstr(V) ¦ trim ¦ tonumber ¦ toboolean ¦ @sh ¦ @uri ¦ @base64 | @base64d
  [limit(4; range(V))] ¦ [limit(4; range(V; V; V))] ¦ flatten(V) ¦ [limit(5; combinations)] ¦ IN(F) ¦ INDEX(F) ¦ [limit(3; repeat(V, 1))]
  [limit(4; recurse(.c?; . != null))] ¦ utf8bytelength ¦ limit(V; F) ¦ reverse ¦ [splits("x")] ¦ (F) as [$v] | F ¦ todate`);

/** `$v` is used only inside a template that binds it. */
function fill(random, templates, depth, isBound = false) {
  const values = isBound ? [...VALUES, "$v", "$v", "$v.a?"] : VALUES;
  const template = random.pick(depth > 0 && random.below(5) ? templates : random.below(3) ? PATHS : values);
  const scopeAt = template.search(/\$v[^(|]*(\(0;|\|)/);
  return template.replace(/\b[FVP]\b/g, (hole, at) => {
    if (hole === "F") return `(${fill(random, templates, depth - 1, isBound || (scopeAt >= 0 && at > scopeAt))})`;
    return hole === "P" ? random.pick(PATHS) : `(${random.pick(values)})`;
  });
}

export function filters(seed, count, isCurrent) {
  const random = new Random(seed);
  const templates = isCurrent ? [...LASTING, ...CURRENT] : LASTING;
  return Array.from({ length: count }, () => fill(random, templates, 1 + random.below(3))).filter(
    (it) => it.length <= 512,
  );
}

const SCALARS = [null, null, true, false, 0, 1, 1, 2, -3, 2.5, 7, "", "x", "x", "a", " xé😀x", '"\\\n', "12"];
const NAMES = ["a", "b", "c", "é", "a b", ""];

export function documents(seed, count) {
  const random = new Random(seed + 1e6);
  const list = (item) => Array.from({ length: random.below(6) }, item);
  const scalar = () => random.pick(SCALARS);
  const object = (item) => Object.fromEntries(list(() => [random.pick(NAMES), item()]));
  const any = (depth) => (depth && random.below(3) ? random.pick([list, object])(() => any(depth - 1)) : scalar());
  const record = (inner) => ({ b: scalar(), a: random.below(3), c: list(inner) });
  // Mostly of one shape, or nearly every filter would end in a type error.
  const shapes = [
    () => list(() => record(scalar)),
    () => list(() => record(() => record(scalar))),
    () => record(() => record(scalar)),
    () => list(() => list(() => random.below(4))),
    () => list(scalar),
    () => any(3),
    scalar,
  ];
  return Array.from({ length: count }, (_, at) => JSON.stringify(shapes[at % shapes.length](), null, random.below(2)));
}

const ATOMS = lines(
  String.raw`a ¦ a ¦ b ¦ c ¦ é ¦ É ¦ . ¦ \. ¦ \d ¦ \w ¦ \W ¦ \s ¦ [ab] ¦ [^a] ¦ [a-c1] ¦ []a] ¦ [\d_-] ¦ [[:digit:]] ¦ 日`,
);
const ASSERTIONS = lines(String.raw`^ ¦ $ ¦ \b ¦ \B ¦ (?=a) ¦ (?!b) ¦ (?<=a) ¦ (?<!b.)`);
const QUANTIFIERS = ["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{2,}", "{0,2}?"];
const USES = ["test(R)", "match(R)", "capture(R)"];
const CURRENT_USES = ["[match(R)]", "[scan(R)]", "[splits(R)]", "sub(S)", "gsub(S)"];

function pattern(random, depth, names) {
  const piece = () => {
    if (!random.below(7)) return random.pick(ASSERTIONS);
    if (!depth || random.below(4)) return random.pick(ATOMS) + random.pick(QUANTIFIERS);
    const opener = random.pick(["(", "(?:", `(?<n${names.count++}>`]);
    return `${opener}${random.pick(ATOMS)}${pattern(random, depth - 1, names)})${random.pick(QUANTIFIERS)}`;
  };
  const sequence = () => Array.from({ length: 1 + random.below(3) }, piece).join("");
  return random.below(4) ? sequence() : `${sequence()}|${sequence()}`;
}

export function regexCases(seed, count, isCurrent) {
  const random = new Random(seed);
  const batch = Array.from({ length: count }, () => {
    const regex = JSON.stringify(pattern(random, 2, { count: 0 }));
    const flags = JSON.stringify(random.pick(isCurrent ? [null, "g", "i", "gi", "x", "gn", "p"] : [null, "i"]));
    const use = random.pick(isCurrent ? [...USES, ...CURRENT_USES] : USES.slice(0, 1));
    return use.replace("R", () => `${regex}; ${flags}`).replace("(S)", () => `(${regex}; "<\\(.n0)>"; ${flags})`);
  });
  const letters = (at) => [...(at % 3 ? "aaabbcA1 ._\n" : "aabcéÉ日1 ")];
  const text = (_, at) =>
    JSON.stringify(Array.from({ length: random.below(9) }, () => random.pick(letters(at))).join(""));
  return { batch, texts: Array.from({ length: 12 }, text) };
}
