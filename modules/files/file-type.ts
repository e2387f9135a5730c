/** Extension, type, and so on: one string, as each element of an array takes flash. */
const TYPES =
  " json application/json ndjson application/x-ndjson jsonl application/x-ndjson html text/html htm text/html" +
  " xml application/xml txt text/plain md text/markdown csv text/csv jpg image/jpeg jpeg image/jpeg png image/png" +
  " gif image/gif webp image/webp wav audio/wav mp3 audio/mpeg ogg audio/ogg pdf application/pdf ";
const EXTENSION = /\.([a-z\d]+)$/;

/** The media type that a file's name says it has, for the usual few. */
export function typeOfFile(path: string): string | undefined {
  const extension = EXTENSION.exec(path.toLowerCase())?.[1];
  const at = extension ? TYPES.indexOf(` ${extension} `) : -1;
  return at < 0 ? undefined : TYPES.slice(at + 1).split(" ", 2)[1];
}
