import { JSON_DOCUMENTS } from "../samples";

export const maxLength = 3000;
export const samples = [...JSON_DOCUMENTS, `["${"é\\ud83d\\ude00\\\\".repeat(90)}",${"1".repeat(1100)}]`].map(
  (text) => `\x07\x06${text}`,
);
