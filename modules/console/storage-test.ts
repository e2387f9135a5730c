import { Failure } from "../base/failure";
import type { Ports } from "../base/ports";
import { storageFailure } from "../files/pending-file";
import { discard, temporaryName } from "../files/temporary";

/** littlefs keeps a much smaller file in its folder's record, and would need no free block for it. */
const TEST_BYTES = 2048;
/** Of the bytes' pattern. It is a prime, so that a page in the wrong place does not match. */
const PERIOD = 251;

/**
 * Writes a temporary file, reads it back and removes it, or throws. `write_file` could not stand in for this: it is
 * audited, counted against the limits and the flash's wear, and may need approval.
 */
export function testStorage(ports: Ports): object {
  const { files } = ports;
  const bytes = new Uint8Array(TEST_BYTES);
  for (let at = 0; at < TEST_BYTES; at++) bytes[at] = at % PERIOD;
  let name, file;
  try {
    file = files.create((name = temporaryName(ports)));
    file.write(bytes);
    file.flush();
    file.close();
    file = files.open(name);
    let matched = 0;
    for (let count; (count = file.read(bytes.fill(0)));) {
      for (let at = 0; at < count; at++) matched = bytes[at] === matched % PERIOD ? matched + 1 : NaN;
    }
    if (matched !== TEST_BYTES)
      throw new Failure("StorageFailed", "A test file did not read back.", "Check the flash.");
    file.close();
    files.remove(name);
    return { written_bytes: TEST_BYTES };
  } catch (error) {
    file?.close();
    if (name) discard(files, name);
    throw storageFailure(error);
  }
}
