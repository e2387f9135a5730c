import { Failure, quote } from "../../base/failure";
import type { JsonBytes, JsonText } from "../../base/json/values";
import { CallFile } from "../../files/call-file";
import { scopePath } from "../../files/path";
import { SECRETS_BYTES } from "../../net/http/client";
import { previewOf } from "../../net/http/preview";
import { type ByteSource, fileSource } from "../../net/http/source";
import type { BuiltInContext } from "../define-tool";
import { copySource } from "../tool-files";

/** An append copies the file, so that it takes effect in one step. This bounds its time, and the flash that it erases. */
export const MAX_APPENDED_FILE_BYTES = 65536;

export interface WriteInput {
  path: string;
  content: JsonText | JsonBytes;
  append?: boolean;
}

export async function writeFile(input: WriteInput, { porthole, call }: BuiltInContext): Promise<object> {
  const { ports, client, wear } = porthole;
  const { buffer } = input.content;
  const path = scopePath(input.path);
  const content: ByteSource = { length: buffer.length, open: () => buffer.open() };

  /** What stays of the file. Throws if the write cannot be made now. */
  function admit(): ByteSource | undefined {
    const kept = input.append && ports.files.stat(path) ? fileSource(ports.files, path) : undefined;
    const size = (kept?.length ?? 0) + content.length;
    if (kept && size > MAX_APPENDED_FILE_BYTES) {
      const message = `An append cannot take ${quote(path)} past ${MAX_APPENDED_FILE_BYTES} bytes.`;
      throw new Failure("NoSpace", message, "Go on in a new file.");
    }
    wear.admitRewrite(size);
    return kept;
  }

  porthole.oversight.admitLocal(call, false, `/${path}`);
  await call.reserve(SECRETS_BYTES);
  const question = (): object => ({
    input: input.append ? { path, append: true } : { path },
    bodyBytes: content.length,
    bodyPreview: previewOf(call, content, client.authenticator?.mask(call)),
  });
  const file = new CallFile(porthole, call, path, { question });
  // The owner is not asked about a write that would be refused.
  admit();
  const asking = file.approveAhead();
  if (asking) await asking;

  // Nothing is awaited from here to the commit, so no other call's change can come between the copy and that.
  const kept = admit();
  const size = (kept?.length ?? 0) + content.length;
  file.open(size);
  wear.addRewrite(size);
  for (const source of kept ? [kept, content] : [content]) copySource(call, source, (bytes) => file.write(bytes));
  await file.save();
  return { path, size };
}
