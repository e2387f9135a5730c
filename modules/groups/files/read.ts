import { Failure, quote } from "../../base/failure";
import { typeOfFile } from "../../files/file-type";
import { requireFile, scopePath } from "../../files/path";
import { Document, documentBytes } from "../../read/document";
import { chooseExtractor, type ModeInput } from "../../read/modes";
import { resolverFor } from "../../read/references";
import type { BuiltInContext } from "../define-tool";
import { pumpFile } from "../page";

export interface ReadInput extends ModeInput {
  path: string;
  offset?: number;
  max_body_bytes: number;
}

export async function readFile(input: ReadInput, { porthole, call }: BuiltInContext): Promise<object> {
  const { ports } = porthole;
  const { max_body_bytes: cap, offset = 0 } = input;
  const path = scopePath(input.path);
  const extractor = chooseExtractor(input);
  porthole.oversight.admitLocal(call, false, `/${path}`);
  await extractor.prepare?.(call, ports);
  await call.reserve(ports.limits.readBytes + documentBytes(extractor.workBytes, cap));

  const type = typeOfFile(path);
  const length = requireFile(ports.files, path);
  const { lease } = call;
  const { reader, result, isData } = extractor.start({ lease, cap, offset }, { path, type, length });
  const check = (content: string): void => {
    if (content !== "binary") return;
    throw new Failure(
      "ExtractionFailed",
      `${quote(path)} is not text.`,
      "It can be sent with http_request's body_path.",
    );
  };
  const options = { type, length, isData, unpacks: true, resolve: resolverFor(), check, reader };
  const document = new Document(ports, lease, options);
  await pumpFile(porthole, call, ports.files.open(path), document);
  return document.describe(result());
}
