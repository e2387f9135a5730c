import { join } from "node:path";

export const env = {
  TABLES: join(__dirname, "../../../modules/read/charsets/east-asian/data/east-asian-charsets.bin"),
};
export const maxLength = 64;
