import { existsSync } from "node:fs";
import { join } from "node:path";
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
import { addDeviceOptions, type DeviceOptions, withDevice } from "./device-options";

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

/** Other commands make a virtual device on first use. A new one would pass, and hide a slip in the folder's name. */
function missingDevice({ port, device }: DeviceOptions): Finding | undefined {
  if (port !== undefined || existsSync(join(device, "nvs.bin"))) return undefined;
  const cause = existsSync(device) ? "it has no nvs.bin" : "there is no such folder";
  const advice =
    "Give its folder with --device, or a board's serial port with --port. `porthole console` makes a new one.";
  return failed("device", `${device} is not a virtual device: ${cause}.`, advice);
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
    if (missing) report(missing);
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
