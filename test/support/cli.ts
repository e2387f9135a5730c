import { PassThrough, Readable } from "node:stream";
import { main } from "../../cli/cli";

function collector(isTTY) {
  const chunks = [];
  const stream = Object.assign(new PassThrough(), { isTTY });
  stream.on("data", (chunk) => chunks.push(chunk));
  return { stream, text: () => Buffer.concat(chunks).toString() };
}

/** Runs `porthole` in this process. */
export async function runCli(args, { stdin = "", env = process.env, isTTY = false } = {}) {
  const [out, err] = [collector(isTTY), collector(isTTY)];
  const status = await main(args, {
    stdin: stdin instanceof Readable ? stdin : Readable.from([Buffer.from(stdin)], { objectMode: false }),
    stdout: out.stream,
    stderr: err.stream,
    env,
  });
  await new Promise(setImmediate);
  return { status, stdout: out.text(), stderr: err.text() };
}
