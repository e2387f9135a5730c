const ARGUMENTS = [
  ["Straße 12, Köln é", "(?<name>\\w+?)\\s[0-9]{1,3}(?=,)|(?<!a)[^[:alpha:]\\d-]+$|^(?:ss|\\bÉ)*", "gix"],
  ["aaab", "(a+)+(b{2,}|.)", "=null"],
  ["Tue, 14 Nov 2023 22:13:20 +01:00", "%a, %d %b %Y %T %z"],
  ["=1700000000.25", "%F %A %B %e %j %I %p %u %s %%"],
  ["=[2024,1,29,23,59,59,4,59]", "=[1,29]", "=-1.5"],
  ["-012.50e+3", "=1e-7"],
  ["=12345678901234567890.5", "=0.1"],
  ["SMOpbGxvIHc=", "l"],
  ['{"a":[1.0,"\\ud83d\\ude00",null]}', '"'],
  ['={"a":{"b":[1,"<x\'",3]},"c":2}', '=[["a","b",{"start":1,"end":null}],["c"]]', "=[0]"],
  ['=[{"key":"a","value":1},{"Name":"b"}]', '=[0,"key"]'],
  ['={"a":{"b":1}}', '={"a":{"c":2}}'],
];
const BUILTINS = 100;

/** Each list of arguments for each builtin. */
export const samples = ARGUMENTS.flatMap((list) => {
  const bytes = list.flatMap((text) => [...Buffer.from(text), 0xff]);
  return Array.from({ length: BUILTINS }, (_, builtin) => Uint8Array.from([builtin, 0xff, ...bytes]));
});
export const maxLength = 700;
