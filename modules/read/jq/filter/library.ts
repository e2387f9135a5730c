// The functions that are written in jq itself. One is parsed wherever it is called, so that what a filter needs of
// the document can be seen through it. Names with an underscore are in `calls.ts`, in core/jq/jq-builtins.c, or here.

const LISTS = {
  "map(f)": "[.[] | f]",
  "select(f)": "if f then . else empty end",
  add: "_sum(.[]; .)",
  "add(f)": "_sum(f; .)",
  min: "_min(_elements; .)",
  max: "_max(_elements; .)",
  "min_by(f)": "_min(_elements; f)",
  "max_by(f)": "_max(_elements; f)",
  sort: "_sort(_elements; .)",
  "sort_by(f)": "_sort(_elements; f)",
  unique: "_unique(_elements; .)",
  "unique_by(f)": "_unique(_elements; f)",
  "group_by(f)": "_group(_elements; f)",
  first: ".[0]",
  last: ".[-1]",
  "nth($n)": ".[$n]",
  any: "any(.[]; .)",
  all: "all(.[]; .)",
  "any(f)": "any(.[]; f)",
  "all(f)": "all(.[]; f)",
  flatten: "_flatten(-1)",
  "flatten($levels)": 'if $levels < 0 then _fail("flatten needs a depth of 0 or more") else _flatten($levels) end',
  "_flatten($levels)":
    '[.[] | def open($left): if $left != 0 and type == "array" then ($left - 1) as $less | .[] | open($less) else . end; open($levels)]',
  transpose: ". as $rows | [range(_max(.[] | length; .) // 0) as $column | [$rows[] | .[$column]]]",
  combinations:
    ". as $lists | def grow: length as $n | if $n == ($lists | length) then . else . + ($lists[$n][] | [.]) | grow end; [] | grow",
  "combinations(n)": "[range(n) as $_ | .] | combinations",
  "index($part)": "indices($part)[0]",
  "rindex($part)": "indices($part)[-1:][0]",
  "inside($whole)": ". as $part | $whole | contains($part)",
  "in($container)": ". as $key | $container | has($key)",
  "IN(f)": ". as $value | any(f; . == $value)",
  "IN(source; f)": "any(source == f; .)",
  "INDEX(f)": "INDEX(.[]; f)",
  "INDEX(source; f)": "reduce source as $item ({}; reduce ($item | f | tostring) as $key (.; setpath([$key]; $item)))",
};

const STREAMS = {
  "limit($n; f)": 'if $n > 0 then _limit($n; f) elif $n == 0 then empty else _fail("limit needs 0 or more") end',
  "skip($n; f)":
    'if $n < 0 then _fail("a count is negative") elif $n == 0 then f else foreach f as $x ($n; . - 1; select(. < 0) | $x) end',
  "last(f)": "_last(f; .)",
  "nth($n; f)": "first(skip($n; f))",
  "any(source; f)": "first(source | select(f) | true) // false",
  "all(source; f)": "any(source; f | not) | not",
  "isempty(f)": "all(f; false)",
  "range($to)": "range(0; $to)",
  "range($from; $to)": "_number($to) as $end | _number($from) | while(. < $end; . + 1)",
  "range($from; $to; $by)": "$from | while(if $by > 0 then . < $to else $by < 0 and . > $to end; . + $by)",
  "while(condition; f)": "def go: select(condition) | (., (f | go)); go",
  "until(condition; f)": "def go: if condition then . else f | go end; go",
  "repeat(f)": "def again: f, again; again",
  recurse: "..",
  "recurse(f)": "def down: ., (f | down); down",
  "recurse(f; condition)": "recurse(f | select(condition))",
};

const TYPES = {
  not: "if . then false else true end",
  error: "error(.)",
  values: 'select(type != "null")',
  nulls: 'select(type == "null")',
  booleans: 'select(type == "boolean")',
  numbers: 'select(type == "number")',
  strings: 'select(type == "string")',
  arrays: 'select(type == "array")',
  objects: 'select(type == "object")',
  iterables: 'select(type == "array" or type == "object")',
  scalars: 'select(type != "array" and type != "object")',
  have_decnum: "true",
  have_literal_numbers: "true",
  debug: ".",
};

const OBJECTS = {
  keys: "_unique(_keys; .)",
  keys_unsorted: "[_keys]",
  to_entries: "[_entries]",
  "with_entries(f)": "[_entries | f] | from_entries",
  "map_values(f)":
    'if type == "object" then [_entries | {key, value: first(.value | f)}] | from_entries else [.[] | first(f)] end',
  "walk(f)":
    'def visit: if type == "array" then map(visit) elif type == "object" then map_values(visit) end | f; visit',
};

const PATHS = {
  paths: "path(.[]? | ..)",
  "paths(f)": "path(.. | select(f)) | select(. != [])",
  leaf_paths: "paths(scalars)",
  "pick(f)": ". as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)))",
  "del(f)": "delpaths([path(f)])",
  "delpaths($paths)": "reduce _deletions($paths)[] as $path (.; _delete($path))",
  "=(target; $value)": "reduce path(target) as $path (.; setpath($path; $value))",
  "|=(target; f)":
    "reduce path(target) as $path ([., []]; _update($path; [first(.[0] | getpath($path) | f)])) | .[1] as $gone | .[0] | delpaths($gone)",
  "+=(target; $value)": "_change(target; . + $value)",
  "-=(target; $value)": "_change(target; . - $value)",
  "*=(target; $value)": "_change(target; . * $value)",
  "/=(target; $value)": "_change(target; . / $value)",
  "%=(target; $value)": "_change(target; . % $value)",
  "//=(target; $value)": "_change(target; . // $value)",
  "_change(target; f)": "reduce path(target) as $path (.; setpath($path; getpath($path) | f))",
};

const TEXT = {
  tostring: "@text",
  tojson: "@json",
  trim: "ltrim | rtrim",
  "trimstr($part)": "ltrimstr($part) | rtrimstr($part)",
  todate: 'strftime("%Y-%m-%dT%H:%M:%SZ")',
  fromdate: 'strptime("%Y-%m-%dT%H:%M:%SZ") | mktime',
  todateiso8601: "todate",
  fromdateiso8601: "fromdate",
};

const REGULAR_EXPRESSIONS = {
  "test(pattern)": "_test(_regex(pattern))",
  "test(pattern; flags)": "_test(_regex(pattern; flags))",
  "match($pattern)": "_matches(_regex($pattern); _isGlobal($pattern; null); _describe(.))",
  "match($pattern; $flags)": "_matches(_regex($pattern; $flags); _isGlobal(null; $flags); _describe(.))",
  "capture($pattern)": "_matches(_regex($pattern); _isGlobal($pattern; null); _named(.))",
  "capture($pattern; $flags)": "_matches(_regex($pattern; $flags); _isGlobal(null; $flags); _named(.))",
  "scan($pattern)": "scan($pattern; null)",
  "scan($pattern; $flags)": "_matches(_regex($pattern; $flags); true; _scanned(.))",
  "splits($pattern)": "split($pattern; null)[]",
  "splits($pattern; $flags)": "split($pattern; $flags)[]",
  "split($pattern; $flags)": "_pieces([_matches(_regex($pattern; $flags); true; _span(.))])",
  "sub($pattern; f)": "_replace(_regex($pattern; null); false; f)",
  "sub($pattern; f; $flags)": "_replace(_regex($pattern; $flags); _isGlobal(null; $flags); f)",
  "gsub($pattern; f)": "_replace(_regex($pattern; null); true; f)",
  "gsub($pattern; f; $flags)": "_replace(_regex($pattern; $flags); true; f)",
  "_matches($regex; $isGlobal; f)": "_search($regex) | if $isGlobal then while(.; _searchOn(.)) else select(.) end | f",
  "_replace($regex; $isGlobal; f)": "_spliced([_matches($regex; $isGlobal; _span(.) + [_named(.) | f])])",
};

interface Definition {
  readonly parameters: readonly string[];
  readonly body: string;
}

const NAMES: string[] = [];
const DEFINITIONS: Definition[] = [];
for (const group of [LISTS, STREAMS, TYPES, OBJECTS, PATHS, TEXT, REGULAR_EXPRESSIONS]) {
  for (const [signature, body] of Object.entries(Object.freeze(group))) {
    const [name, list] = signature.split("(");
    const parameters = Object.freeze(list?.slice(0, -1).split("; ") ?? []);
    NAMES.push(`${name}/${parameters.length}`);
    DEFINITIONS.push(Object.freeze({ parameters, body }));
  }
}
Object.freeze(NAMES);
Object.freeze(DEFINITIONS);

/** By a name such as `map/1`. */
export function findDefinition(name: string): Definition | undefined {
  return DEFINITIONS[NAMES.indexOf(name)];
}
