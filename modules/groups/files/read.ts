import { Failure, quote } from "../../base/failure";
import { bufferBytes } from "../../base/memory/buffer";
import type { FileReader, Ports, Sink } from "../../base/ports";
import { through } from "../../base/through";
import { formatUrl, parseUrl } from "../../base/url/url";
import type { Call } from "../../call/call";
import { Turns } from "../../call/turns";
import { typeOfFile } from "../../files/file-type";
import { scopePath } from "../../files/path";
import type { ToolContext } from "../define-tool";
import { Document, DOCUMENT_BYTES } from "../web_fetch/document";
import { Hints } from "../web_fetch/hints";
import { chooseExtractor, type ModeInput } from "../web_fetch/modes";
import { requireFile } from "./remove";

export interface ReadInput extends ModeInput {
  path: string;
  offset?: number;
  max_body_bytes: number;
}

const PLAIN_REFERENCE = /^[\w.~%/?=&#+-]{1,256}$/;

/** A file does not say where it came from, so a relative reference stays as it is. */
function resolve(reference: string, base?: string): string | undefined {
  try {
    return formatUrl(parseUrl(reference, base ? parseUrl(base) : undefined));
  } catch {
    return PLAIN_REFERENCE.test(reference) ? reference : undefined;
  }
}

function pour(ports: Ports, call: Call, file: FileReader, sink: Sink): Promise<void> {
  const block = call.lease.allocate(ports.limits.readBytes);
  const turns = new Turns(call, block.length);
  return call.wait("the file to be read", (done, fail) => {
    function turn(): void {
      try {
        let count;
        do {
          call.check();
          count = file.read(block.subarray(0, turns.beginBlock()));
          if (!count) sink.end?.();
          if (!count || !sink.write(block.subarray(0, count))) return done();
        } while (!turns.endBlock(count));
        timer = call.afterTurn(turn);
      } catch (error) {
        fail(error);
      }
    }
    let timer = call.afterTurn(turn);
    call.hold({ close: () => timer.close() });
  });
}

export async function readFile(input: ReadInput, { porthole, call }: ToolContext): Promise<object> {
  const { ports, client } = porthole;
  const { max_body_bytes: cap, offset = 0 } = input;
  const path = scopePath(input.path);
  const extractor = chooseExtractor(input);
  porthole.oversight.admitLocal(call, false, `/${path}`);
  await extractor.prepare?.(call, ports);
  await call.reserve(ports.limits.readBytes + DOCUMENT_BYTES + extractor.workBytes + bufferBytes(cap + 1));

  const source = { path, type: typeOfFile(path), length: requireFile(ports.files, path) };
  // The file may be older than a secret that it holds.
  const mask = client.authenticator?.mask(call);
  const hints = new Hints();
  const extraction = extractor.start({ lease: call.lease, cap, offset }, source);
  const notText = (): Failure =>
    new Failure("ExtractionFailed", `${quote(path)} is not text.`, "It can be sent with http_request's body_path.");
  const options = {
    type: source.type,
    isData: extractor.isData,
    unpacks: true,
    resolve,
    hints,
    reader: extraction.reader,
    notText,
  };
  const document = new Document(porthole, call, options);
  try {
    await pour(ports, call, call.hold(ports.files.open(path)), through(mask?.stage(), document));
  } finally {
    document.close();
  }
  const { hint, ...page } = extraction.result();
  const charset = document.unknownCharset;
  return { ...(charset && { charset }), ...page, ...hints.member(hint) };
}
