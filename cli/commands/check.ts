import type { Command } from "commander";
import { Failure, messageOf } from "../../modules/base/failure";
import { failed, type Finding, formatFinding, formatSummary } from "../check/finding";
import { checkSettings } from "../check/settings";
import { checkClock, checkDevice, checkMemory, checkWifi, readStatus } from "../check/status";
import { checkStorage } from "../check/storage";
import { Subject } from "../check/subject";
import { checkUrl, readUrl } from "../check/url";
import { Interrupted } from "../interrupt";
import { type Io, UsageError } from "../io";
import { addDeviceOptions, type DeviceOptions, missingDevice, withDevice } from "./device-options";

const NAME_A_DEVICE =
  "Give its folder with --device, or a board's serial port with --port. `porthole console` makes a new one.";

async function* runTests(subject: Subject, url: URL | undefined, io: Io): AsyncGenerator<Finding> {
  const status = await readStatus(subject, () => io.stderr.write("Waiting for Wi-Fi and the clock...\n"));
  yield checkDevice(subject, status);
  yield* checkStorage(subject, status);
  yield* checkSettings(subject, status);
  yield checkMemory(status);
  yield checkWifi(subject, status);
  yield checkClock(subject, status);
  if (url) yield* checkUrl(subject, status, url);
}

async function check(text: string | undefined, options: DeviceOptions, io: Io): Promise<void> {
  const url = text === undefined ? undefined : readUrl(text);
  if (url && !/^\s*https?:/i.test(text as string)) io.stderr.write("The URL has no scheme, so https:// is assumed.\n");
  const findings: Finding[] = [];
  function report(finding: Finding): void {
    findings.push(finding);
    io.stdout.write(formatFinding(finding));
  }
  try {
    const missing = missingDevice(options);
    if (missing) report(failed("device", missing, NAME_A_DEVICE));
    else {
      await withDevice(options, io, async (session, signal) => {
        for await (const finding of runTests(await Subject.meet(session, options, signal), url, io)) report(finding);
      });
    }
  } catch (error) {
    const isUsage = error instanceof UsageError || (error instanceof Failure && error.code === "InvalidPolicy");
    if (isUsage || error instanceof Interrupted) throw error;
    const advice =
      options.port === undefined
        ? "Check that you may read and write the folder and all that is in it."
        : "Check the board's cable and power, and check again.";
    report(failed("device", messageOf(error), advice));
  }
  io.stdout.write(formatSummary(findings));
  io.exitCode = findings.some((it) => it.verdict === "FAIL") ? 1 : 0;
}

export function addCheckCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("check"))
    .description("test the storage, settings, memory, Wi-Fi and clock of the virtual device or a board")
    .argument("[url]", "also test each step of a request for this URL; without it, nothing is sent")
    .action((url, options) => check(url, options, io));
}
