import { failed, type Finding, kilobytes, passed, skipped } from "./finding";
import { type Status, UNREPORTED } from "./status";
import type { Subject } from "./subject";

/** Four of the flash's blocks. With less, replacing even a small file may fail. */
const LEAST_FREE_BYTES = 16_384;

function freeingSpace(subject: Subject): string {
  if (subject.isVirtual) return "Remove files from the device's flash folder, or give a larger --flash-size.";
  if (!subject.has("files")) return "Have the app remove files that it no longer needs.";
  return `To list the files, ${subject.type("files")}. Remove one with \`files remove PATH\`.`;
}

function mending(subject: Subject): string {
  if (subject.isVirtual) return "Check that the device's flash folder is there, and that you may write to it.";
  if (!subject.has("format")) return "Flash the current firmware, which can format it.";
  return `If it is damaged, ${subject.type("format confirm true")}. That removes every file and keeps the settings.`;
}

function checkSpace(subject: Subject, free?: number | null): Finding {
  if (typeof free !== "number") return skipped("free space", UNREPORTED);
  if (free >= LEAST_FREE_BYTES) return passed("free space", `${kilobytes(free)} are free.`);
  return failed("free space", `Only ${free} bytes are free.`, freeingSpace(subject));
}

async function checkWriting(subject: Subject): Promise<Finding> {
  if (!subject.has("test_storage")) return skipped("writing", "This firmware is too old to test it.");
  const answer = await subject.ask("test_storage");
  if (answer.error === undefined) return passed("writing", "A test file was written, read back and removed.");
  if (answer.code === "NoSpace") return failed("writing", answer.error, freeingSpace(subject));
  const replacing = `Check the power supply. If it lasts, run \`${subject.commandLine("backup DIR")}\` and replace the board.`;
  return failed("writing", answer.error, subject.isVirtual ? mending(subject) : replacing);
}

export async function* checkStorage(subject: Subject, { storage }: Status): AsyncGenerator<Finding> {
  if (storage?.ready === false) {
    yield failed("storage", `The file system does not mount. ${storage.problem ?? ""}`, mending(subject));
    return;
  }
  yield storage ? passed("storage", "The file system is mounted.") : skipped("storage", UNREPORTED);
  yield checkSpace(subject, storage?.free_bytes);
  yield await checkWriting(subject);
}
