// Filters and their outputs on DOCUMENT, which jq 1.8 gave.

export const DOCUMENT =
  '{"items":[{"id":"b","n":5,"tags":["x","y"]},{"id":"a","n":1.50,"tags":[]},{"id":"c","n":5,"tags":["x"]}],"at":1700000000,"text":" Héllo, wörld 42 "}';

/** Pairs up the lines of a text. */
function examples({ raw }) {
  const lines = raw[0].trim().split(/\n\s*/);
  return lines.filter((_, at) => at % 2 === 0).map((filter, at) => [filter, lines[2 * at + 1]]);
}

export const EXAMPLES = {
  operators: examples`
    1 + 2 * 3, 7 % 4, 1 / 8, -.at, "a" + "b", [1, 2, 1] - [1], "ab" * 2, "a,b" / ","
      [7,3,0.125,-1700000000,"ab",[2],"abab",["a","b"]]
    {a: {b: 1}} * {a: {c: 2}}, {a: 1} + {a: 2}, null + 1
      [{"a":{"b":1,"c":2}},{"a":2},1]
    (1, 2) + (10, 20)
      [11,12,21,22]
    1 < "a", [2] > [1, 9], {a: 1, b: 2} == {b: 2, a: 1}, null and error, 1 or error, (1 | not)
      [true,true,true,false,true,false]
    .none // (false, 2) // 3, .at.x?, (try error("own") catch .), (try (1 / (.at - .at)) catch "zero")
      [2,"own","zero"]
    .items[] | if .n > 2 then "big" elif .tags == [] then "bare" end
      ["big","bare","big"]
    0.1 + 0.2, 1e17 + 0, 1e-5 * 1, (2.5, -2.5 | round, floor, abs), pow(2; 10), (9 | sqrt)
      [0.30000000000000004,1e+17,1e-05,3,2,2.5,-3,-3,2.5,1024,3]
  `,
  "variables and functions": examples`
    .items[0] as {id: $id, tags: [$first]} | "\($id)/\($first)"
      ["b/x"]
    reduce .items[] as {$n} (0; . + $n), foreach .items[] as $it (0; . + 1; [., $it.id])
      [11.5,[1,"b"],[2,"a"],[3,"c"]]
    def twice(f): f | f; def add($n): . + $n; 1 | twice(add(10, 20))
      [21,31,31,41]
    def fact: if . < 2 then 1 else . * (. - 1 | fact) end; 10 | fact
      [3628800]
    [range(0; 10; 4)], [limit(2; repeat(1))], (1 | until(. > 99; . * 3)), first(empty), isempty(empty)
      [[0,4,8],[1,1],243,true]
  `,
  "functions of lists": examples`
    .items | map(.n) | add, min, max, sort, unique, reverse, first, last, any(. > 4), all(. > 4)
      [11.5,1.50,5,[1.50,5,5],[1.50,5],[5,1.50,5],5,5,true,false]
    .items | sort_by(.n, .id), unique_by(.n), [min_by(.n), max_by(.n)] | map(.id)
      [["a","b","c"],["a","b"],["a","c"]]
    .items | group_by(.n) | map({n: .[0].n, ids: map(.id)})
      [[{"n":1.50,"ids":["a"]},{"n":5,"ids":["b","c"]}]]
    [.items[].tags] | flatten, transpose, contains([["x"]]), index([[]])
      [["x","y","x"],[["x",null,"x"],["y",null,null]],true,1]
    [.. | numbers], (.items[0] | [paths], keys, has("id"), (to_entries | from_entries))
      [[5,1.50,5,1700000000],[["id"],["n"],["tags"],["tags",0],["tags",1]],["id","n","tags"],true,{"id":"b","n":5,"tags":["x","y"]}]
  `,
  changes: examples`
    .items[1] | del(.tags, .n), (.n += 1), (.x.y[1] = 0), with_entries(.key |= ascii_upcase), map_values(tostring)
      [{"id":"a"},{"id":"a","n":2.5,"tags":[]},{"id":"a","n":1.50,"tags":[],"x":{"y":[null,0]}},{"ID":"a","N":1.50,"TAGS":[]},{"id":"a","n":"1.50","tags":"[]"}]
    .items | del(.[] | select(.n == 5)), (.[].tags |= length | map(.tags)), pick(.[0].id)
      [[{"id":"a","n":1.50,"tags":[]}],[2,0,1],[{"id":"b"}]]
    .items[0] | walk(if type == "string" then . + "!" end)
      [{"id":"b!","n":5,"tags":["x!","y!"]}]
  `,
  "functions of text": examples`
    .text | length, utf8bytelength, trim, ascii_downcase, .[2:4], split(", "), ltrimstr(" H"), endswith("2 "), index("w")
      [17,19,"Héllo, wörld 42"," héllo, wörld 42 ","él",[" Héllo","wörld 42 "],"éllo, wörld 42 ",true,8]
    .items[0].tags + [1.50, null, "q\"\t"] | join("-"), @csv, @tsv, @sh, tojson
      ["x-y-1.50--q\"\t","\"x\",\"y\",1.50,,\"q\"\"\t\"","x\ty\t1.50\t\tq\"\\t","'x' 'y' 1.50 null 'q\"\t'","[\"x\",\"y\",1.50,null,\"q\\\"\\t\"]"]
    .text | @uri, @base64, (@base64 | @base64d), @html "<\("<&>")>"
      ["%20H%C3%A9llo%2C%20w%C3%B6rld%2042%20","IEjDqWxsbywgd8O2cmxkIDQyIA=="," Héllo, wörld 42 ","<&lt;&amp;&gt;>"]
    (.text | @uri | @urid), ("a+%c3%A9", "%4", "%zz", "%C3" | try @urid catch "bad")
      [" Héllo, wörld 42 ","a+é","bad","bad","bad"]
    ("12", "1e2", "x" | tonumber?), ("{\"a\": [1.0]}" | fromjson), ([104, 233] | implode)
      [12,1E+2,{"a":[1.0]},"hé"]
  `,
  "regular expressions": examples`
    .text | test("HÉ"; "i"), test("^\\d"), [scan("\\w+")], [splits("[, ]+")], match("(?<n>\\d)(x)?").captures
      [true,false,["Héllo","wörld","42"],["","Héllo","wörld","42",""],[{"offset":14,"length":1,"string":"4","name":"n"},{"offset":-1,"string":null,"length":0,"name":null}]]
    .text | capture("(?<word>\\w+), (?<next>\\S+?)r"), sub("l+"; "L"), gsub("(?<v>[éö])"; "<\(.v)>"), gsub("^\\s+|\\s+$"; "")
      [{"word":"Héllo","next":"wö"}," HéLo, wörld 42 "," H<é>llo, w<ö>rld 42 ","Héllo, wörld 42"]
    "STRASSE" | test("straße"; "i"), test("(?<=A)S{2}(?!S)")
      [true,true]
  `,
  dates: examples`
    .at | todate, gmtime, strftime("%a %e %b %Y, %I:%M %p"), (todate | fromdate)
      ["2023-11-14T22:13:20Z",[2023,10,14,22,13,20,2,317],"Tue 14 Nov 2023, 10:13 PM",1700000000]
    "Tue, 14 Nov 2023 22:13:20 GMT" | strptime("%a, %d %b %Y %H:%M:%S %Z") | mktime
      [1700000000]
  `,
};
