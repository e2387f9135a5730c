import { JSON_DOCUMENTS } from "../samples";

const wide = Array.from({ length: 110 }, (_, at) => `"k${at}":[${at}]`);
const long = `{"${"k".repeat(190)}":{"\\t":[[[["${"\\u0001".repeat(41)}"]]]],"n":${"9".repeat(256)}}}`;

export const maxLength = 3000;
export const samples = [...JSON_DOCUMENTS, `[{${wide}}]`, long, `${"[".repeat(14)}${"]".repeat(14)} 2`].map(
  (text) => `\x07${text}`,
);
