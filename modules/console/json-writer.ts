import { JsonStream } from "../base/json/stream";

/** Takes text. While a returned promise is pending, no more is offered. */
export type Write = (text: string) => void | Promise<void>;

/** Writes `value` as JSON and then `suffix`, without ever holding the whole text. */
export async function writeJson(value: unknown, write: Write, suffix = ""): Promise<void> {
  const stream = new JsonStream(value);
  for (let text; (text = stream.nextText());) await write(stream.isDone ? text + suffix : text);
}
