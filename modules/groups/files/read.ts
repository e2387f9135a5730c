import { Failure, quote } from "../../base/failure";
import { formatUrl, parseUrl } from "../../base/url/url";
import { typeOfFile } from "../../files/file-type";
import { scopePath } from "../../files/path";
import { Document, documentBytes } from "../../read/document";
import { chooseExtractor, type ModeInput } from "../../read/modes";
import type { ToolContext } from "../define-tool";
import { pumpFile } from "../page";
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

export async function readFile(input: ReadInput, { porthole, call }: ToolContext): Promise<object> {
  const { ports } = porthole;
  const { max_body_bytes: cap, offset = 0 } = input;
  const path = scopePath(input.path);
  const extractor = chooseExtractor(input);
  porthole.oversight.admitLocal(call, false, `/${path}`);
  await extractor.prepare?.(call, ports);
  await call.reserve(ports.limits.readBytes + documentBytes(extractor.workBytes, cap));

  const source = { path, type: typeOfFile(path), length: requireFile(ports.files, path) };
  const { lease } = call;
  const { reader, result } = extractor.start({ lease, cap, offset }, source);
  const check = (content: string): void => {
    if (content !== "binary") return;
    throw new Failure(
      "ExtractionFailed",
      `${quote(path)} is not text.`,
      "It can be sent with http_request's body_path.",
    );
  };
  const options = { type: source.type, isData: extractor.isData, unpacks: true, resolve, check, reader };
  const document = new Document(ports, lease, options);
  await pumpFile(porthole, call, ports.files.open(path), document);
  return document.describe(result());
}
