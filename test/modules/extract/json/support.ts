import { parseFilter } from "../../../../modules/extract/json/filter";
import { jqReader } from "../../../../modules/extract/json/jq";
import { writeJson } from "../../../../modules/extract/json/writer";

/** Gives `reader` the text, `size` characters at a time. Returns how many it had taken when it stopped. */
export function feed(reader, text, size = 1024) {
  const piece = new RegExp(`[^]{1,${size}}`, "uy");
  let taken = 0;
  // Matching in a long string is slow on XS.
  for (const block of text.match(new RegExp(`[^]{1,${size * Math.ceil(1024 / size)}}`, "gu")) ?? []) {
    for (let match; (match = piece.exec(block));) {
      taken += match[0].length;
      if (!reader.push(match[0])) return taken;
    }
  }
  reader.end();
  return taken;
}

export function collector() {
  const output = {
    text: "",
    write(piece) {
      output.text += piece;
      return true;
    },
  };
  return output;
}

export function jqInto(output, filter) {
  return jqReader(parseFilter(filter), { isFull: false, take: (kind, value) => writeJson(output, "", kind, value) });
}

/** The answer as JSON text, or the failure's code and message. */
export function jq(filter, text, size = 1024) {
  const output = collector();
  try {
    feed(jqInto(output, filter), text, size);
    return output.text;
  } catch (error) {
    if (!error.code) throw error;
    return `${error.code}: ${error.message}`;
  }
}
