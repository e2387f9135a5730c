// JSON's grammar (RFC 8259) as a state machine over UTF-8 bytes: `state = NEXT[(state << ROW_BITS) + COLUMN[byte]]`.
// Plain arrays are the fastest tables on XS, and the only ones that can be frozen.
// The tables are filled when the module is preloaded, so they lie in flash. `| 0` makes XS store
// integers: it gives lengths as doubles, and indexing by those is slow.

/** Bytes that the grammar tells apart. Column 0 is every other character, and the last is the control characters. */
const GROUPS = Object.freeze(["", " ", "\t\n\r", "123456789", "cdABCDF", ...'"\\/[]{},:-+.0abeEflnrstu']);
const CONTROL = GROUPS.length | 0;
export const ROW_BITS = 5;

export const COLUMN: readonly number[] = Object.freeze(
  Array.from({ length: 256 }, (_, byte) => {
    const column = GROUPS.findIndex((group) => group.includes(String.fromCharCode(byte)));
    return column >= 0 ? column | 0 : byte < 0x20 ? CONTROL : 0;
  }),
);

// Where the machine stops, because only the reader knows the nesting.
export const ERROR = -1;
export const COMMA = -2;
export const OPEN_ARRAY = -3;
export const OPEN_OBJECT = -4;
export const CLOSE_ARRAY = -5;
export const CLOSE_OBJECT = -6;

// The states between tokens. Every state above `AFTER` is inside a token.
export const VALUE = 0;
export const FIRST_VALUE = 1;
export const NAME = 2;
export const FIRST_NAME = 3;
const COLON = 4;
export const AFTER = 5;
export const IN_STRING = 6;
export const IN_NAME = 7;

function buildTable(): number[] {
  const table: number[] = [];
  const space = " \t\n\r";
  const digits = "0123456789";
  const on = (state: number, chars: string, next: number): number => {
    for (const char of chars) table[(state << ROW_BITS) + COLUMN[char.charCodeAt(0)]] = next;
    return state;
  };
  const newState = (): number => (table.push(...new Array(1 << ROW_BITS).fill(ERROR)) >> ROW_BITS) - 1;
  const endsValue = (state: number): number => {
    on(state, space, AFTER);
    on(state, ",", COMMA);
    on(state, "]", CLOSE_ARRAY);
    return on(state, "}", CLOSE_OBJECT);
  };
  const string = (state: number, after: number): void => {
    table.fill(state, state << ROW_BITS, (state << ROW_BITS) + CONTROL);
    on(state, "\t", ERROR);
    on(state, '"', after);
    let hex = state;
    for (let i = 0; i < 4; i++) hex = on(newState(), `${digits}abcefE`, hex);
    on(state, "\\", on(on(newState(), '"\\/bfnrt', state), "u", hex));
  };

  while (newState() < IN_NAME);
  for (let state = VALUE; state < AFTER; state++) on(state, space, state);
  endsValue(AFTER);
  on(FIRST_VALUE, "]", CLOSE_ARRAY);
  on(FIRST_NAME, "}", CLOSE_OBJECT);
  on(FIRST_NAME, '"', IN_NAME);
  on(NAME, '"', IN_NAME);
  on(COLON, ":", VALUE);
  string(IN_NAME, COLON);
  string(IN_STRING, AFTER);

  const [zero, whole, fraction, exponent, literalEnd] = Array.from({ length: 5 }, () => endsValue(newState()));
  const point = on(newState(), digits, fraction);
  const e = on(on(newState(), digits, exponent), "+-", on(newState(), digits, exponent));
  for (const state of [whole, fraction, exponent]) on(state, digits, state);
  for (const state of [zero, whole]) on(state, ".", point);
  for (const state of [zero, whole, fraction]) on(state, "eE", e);
  const startsNumber = (state: number): number => on(on(state, digits, whole), "0", zero);
  const minus = startsNumber(newState());

  on(startsNumber(VALUE), "-", minus);
  on(VALUE, '"', IN_STRING);
  on(VALUE, "[", OPEN_ARRAY);
  on(VALUE, "{", OPEN_OBJECT);
  for (const [first, ...rest] of ["true", "false", "null"]) {
    on(
      VALUE,
      first,
      rest.reduceRight((next, char) => on(newState(), char, next), literalEnd),
    );
  }
  for (const char of '-01"[{tfn') on(FIRST_VALUE, char, table[(VALUE << ROW_BITS) + COLUMN[char.charCodeAt(0)]]);
  return table;
}

export const NEXT: readonly number[] = Object.freeze(buildTable().map((state) => state | 0));

/** Both tables as ASCII, which C can read where it lies. */
export const GRAMMAR_TEXT = [...COLUMN, ...NEXT].map((entry) => String.fromCharCode(0x28 + entry)).join("");
