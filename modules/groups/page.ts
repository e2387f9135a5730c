// Reading what is on the device, a page at a time.
import { invalidInput } from "../base/failure";
import type { FileReader } from "../base/ports";
import { Pump } from "../base/pump";
import type { Call } from "../call/call";
import { FileStage } from "../files/file-stage";
import { type BodyPiece, requireSource } from "../net/fetch/body";
import type { Porthole } from "../porthole";
import { Body, bodyBytes } from "../read/body";
import type { Document } from "../read/document";
import { HTTP_FIELDS } from "./fields";

/** The part of some content that is wanted, under the names that Porthole's tools have for it in their inputs. */
export interface PageRange {
  readonly offset?: number;
  /** 16,384 unless given. */
  readonly max_body_bytes?: number;
}

/** Pumps a file through `document`. The file may be older than a secret that it holds, so it is masked. */
export async function pumpFile(porthole: Porthole, call: Call, file: FileReader, { stages }: Document): Promise<void> {
  const { ports, client } = porthole;
  let pump: Pump | undefined;
  let block: Uint8Array | undefined;
  try {
    const mask = client.authenticator?.mask(call);
    if (mask) stages.splice(-1, 0, mask.stage());
    const source = new FileStage(file, (block = call.lease.allocate(ports.limits.readBytes)));
    await call.wait<void>("the file to be read", (done, fail) => {
      pump = new Pump(ports, source, done, fail);
      for (const stage of stages) pump.add(stage);
      // In a job of its own, so that the reader has the whole stack.
      void Promise.resolve(pump).then((it) => it.wake());
    });
  } finally {
    (pump ?? file).close();
    if (block) call.lease.free(block);
  }
}

/** The members of a result that holds one page of `content`: text, or base64 if it is binary. */
export async function pageOf(porthole: Porthole, call: Call, content: BodyPiece, range: PageRange): Promise<object> {
  const { ports } = porthole;
  const { offset = 0, max_body_bytes: wanted = HTTP_FIELDS.max_body_bytes.default } = range;
  if (!Number.isSafeInteger(offset) || offset < 0 || !Number.isSafeInteger(wanted) || wanted < 1) {
    throw invalidInput("offset must be a whole number from 0, and max_body_bytes one from 1.");
  }
  const cap = call.bodyCap(wanted);
  await call.reserve(ports.limits.readBytes + bodyBytes(cap));
  const type = typeof content === "string" || "json" in Object(content) ? "text/plain; charset=utf-8" : undefined;
  const source = requireSource(content, ports.files);
  const body = new Body(ports, { lease: call.lease, cap, offset }, type, source.length);
  await pumpFile(porthole, call, source.open(), body);
  return body.describe(body.result());
}
