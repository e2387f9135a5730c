import { Failure, invalidInput, quote } from "../../base/failure";
import { toHex } from "../../base/text/hex";
import { parseUrl } from "../../base/url/url";
import { CallFile } from "../../files/call-file";
import { scopePath } from "../../files/path";
import { defineTool, type BuiltInContext } from "../define-tool";
import { FILE_BYTES, HTTP_FIELDS, MAX_FILE_BYTES } from "../fields";
import { Transfer } from "./transfer";

interface Input {
  url: string;
  path: string;
  overwrite: boolean;
  expected_checksum?: string;
  max_file_bytes?: number;
  timeout_ms: number;
}

const CHECKSUM = /^(?:sha-?256[:=] ?)?([\da-f]{64})$/;

function readChecksum(text: string): string {
  const match = CHECKSUM.exec(text.trim().toLowerCase());
  if (match) return match[1];
  throw invalidInput(`"expected_checksum" must be a SHA-256 of 64 hex digits, not ${quote(text)}.`);
}

async function run(input: Input, { porthole, call }: BuiltInContext): Promise<object> {
  const { sha256 } = porthole.ports;
  if (!sha256) throw new Failure("DownloadFailed", "This device has no SHA-256.", "Use http_request with save_path.");
  const url = parseUrl(input.url);
  const path = scopePath(input.path);
  const expected = input.expected_checksum === undefined ? undefined : readChecksum(input.expected_checksum);
  const file = new CallFile(porthole, call, path, { isRepeatable: true, mayReplace: input.overwrite });

  const transfer = new Transfer(porthole, call, file, input.max_file_bytes ?? MAX_FILE_BYTES);
  call.hintAtTimeout(() => transfer.timeoutHint());
  call.hold({ close: () => void transfer.takeDigest() });
  let checksum: string;
  do {
    checksum = toHex(await transfer.run(url));
    if (expected && checksum !== expected) {
      const message = `The file's SHA-256 is ${checksum}, not ${expected}. Nothing was saved.`;
      throw new Failure("ChecksumMismatch", message, "Check the URL and the checksum.");
    }
  } while (file.passTrial());
  await file.save();
  return { path, size: file.size, checksum, duration_ms: call.elapsedMs };
}

export const DOWNLOAD = defineTool<Input>({
  builtIn: true,
  name: "download",
  description:
    "Download a whole file from an allowed host, resuming if the connection drops. Returns its size and SHA-256. A failure leaves the old file as it was.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
  input: {
    type: "object",
    properties: {
      url: HTTP_FIELDS.url,
      path: { type: "string", description: "Relative path to save to." },
      overwrite: { type: "boolean", default: false },
      expected_checksum: { type: "string", description: "SHA-256 in hex. Another file is not saved." },
      max_file_bytes: { ...FILE_BYTES, description: "Fail if it is larger." },
      timeout_ms: { ...HTTP_FIELDS.timeout_ms, default: HTTP_FIELDS.timeout_ms.maximum },
    },
    required: ["url", "path"],
  },
  timeoutMs: (input) => input.timeout_ms,
  run,
});
