// The tests of what the owner has stored in NVS.
import { messageOf } from "../../modules/base/failure";
import type { Listed } from "../../modules/credentials/store";
import { PINS_KEY, readPins, ROOTS_KEY } from "../../modules/net/tls/trust";
import { formatLimits, MEASURES, type Usage } from "../../modules/policy/limits";
import { splitList } from "../../modules/policy/list";
import { certificatesIn } from "../../nvs/pem";
import { counted } from "../io";
import { failed, type Finding, noted, passed, skipped } from "./finding";
import { originIn } from "./request";
import type { Status } from "./status";
import type { Answer, Subject } from "./subject";

type ListName = "allowlist" | "blocklist" | "app_hosts";

interface StoredList {
  readonly list: string;
  readonly used: number;
  readonly limit: number;
  readonly problems: string[];
}

const UNUSED = "This firmware does not use them.";
const TOO_OLD = "This firmware is too old to show them.";

function checkList(subject: Subject, name: ListName, answer: Answer<StoredList>): Finding {
  const replace = `To replace the list, ${subject.type(`${name} set HOST, HOST`)}.`;
  if (answer.error !== undefined) return failed(name, `It cannot be read. ${answer.error}`, replace);
  const { list, used, limit, problems } = answer;
  if (problems.length) {
    const effect = name === "blocklist" ? " Until it is mended, every request is refused." : "";
    const remove = `To remove an entry, ${subject.editList(name, "remove", "ENTRY")}.`;
    return failed(name, problems.join(" ") + effect, used > limit ? replace : remove);
  }
  const { length } = splitList(list);
  if (length) return passed(name, `It has ${counted(length, "entry", "entries")}, in ${used} of ${limit} characters.`);
  if (name !== "allowlist") return passed(name, "It is empty.");
  const advice = `To allow a host, ${subject.editList(name, "add", "example.com")}.`;
  return noted(name, "It is empty, so the model can reach no host.", advice);
}

async function checkLimits(subject: Subject): Promise<Finding> {
  if (!subject.has("limits")) return skipped("limits", UNUSED);
  const answer = await subject.ask<{ limits: Usage[] }>("limits");
  const replace = `To replace them, ${subject.type("limits set calls=100 per_seconds=3600")}.`;
  if (answer.error !== undefined) return failed("limits", answer.error, replace);
  for (const { limits, used, resets_in_ms } of answer.limits) {
    const spent = MEASURES.find((it) => limits[it] && Number(used[it]) >= limits[it]);
    if (!spent) continue;
    const text = `The limit ${spent}=${limits[spent]} is used up for ${Math.ceil(resets_in_ms / 1000)} more seconds.`;
    return noted("limits", text, replace);
  }
  const all = answer.limits.map(({ name, limits }) => `The ${name} has ${formatLimits(limits)}.`);
  return passed("limits", all.join(" ") || "None are set.");
}

async function checkCredentials(subject: Subject): Promise<Finding> {
  if (!subject.has("credentials")) return skipped("credentials", UNUSED);
  const { credentials } = await subject.require<{ credentials: Listed[] }>("credentials");
  const bad = credentials.filter((it) => it.problem);
  if (bad.length) {
    const text = bad.map(({ key, problem }) => `${key} is never sent. ${problem}`).join(" ");
    return failed(
      "credentials",
      text,
      `To remove it, ${subject.type(`credentials remove ${bad[0].key}`)}. Then add it again.`,
    );
  }
  const hosts = credentials.map((it) => it.host).join(", ");
  return passed("credentials", hosts ? `They are for ${hosts}.` : "None are stored.");
}

async function checkPins(subject: Subject): Promise<Finding> {
  if (!subject.has("pins")) return skipped("pins", TOO_OLD);
  const answer = await subject.ask<{ text: string }>("pins");
  try {
    if (answer.error !== undefined) throw new Error(answer.error);
    const { size } = readPins(answer.text);
    return passed("pins", size ? `${counted(size, "host is", "hosts are")} pinned.` : "None are stored.");
  } catch (error) {
    const advice = `To remove all pins, ${subject.edit(`--unset ${PINS_KEY}`)}. Then add each again with --pin.`;
    return failed("pins", `They cannot be read, so https calls fail. ${messageOf(error)}`, advice);
  }
}

async function checkRoots(subject: Subject): Promise<Finding> {
  if (!subject.has("roots")) return skipped("roots", TOO_OLD);
  const answer = await subject.ask<{ text: string }>("roots");
  const advice = `To replace them, ${subject.edit("--ca FILE")}. To remove them, give --unset ${ROOTS_KEY} instead.`;
  if (answer.error !== undefined) return failed("roots", `They cannot be read. ${answer.error}`, advice);
  if (!answer.text.trim()) return passed("roots", "None are stored, so only the built-in ones are trusted.");
  let roots;
  try {
    roots = certificatesIn(Buffer.from(answer.text));
  } catch {
    return failed("roots", `${ROOTS_KEY} holds a broken certificate, or something that is not one.`, advice);
  }
  const stale = roots.find((it) => Date.parse(it.validTo) < Date.now() || Date.parse(it.validFrom) > Date.now());
  if (!stale)
    return passed("roots", `${counted(roots.length, "root is", "roots are")} trusted beside the built-in ones.`);
  return failed("roots", `"${stale.subject}" is valid only from ${stale.validFrom} to ${stale.validTo}.`, advice);
}

/** It reports the last sync, and starts none. */
function checkFleet(subject: Subject, { state, url, serial, problem }: NonNullable<Status["fleet"]>): Finding {
  if (state === "unconfigured") return passed("fleet", "The device is in no fleet.");
  const sync = subject.type("fleet sync");
  if (state === "refused") {
    const advice = `Publish settings that are signed with this fleet's key and have a higher serial. Then ${sync}.`;
    return failed("fleet", `The last signed settings were refused. ${problem}`, advice);
  }
  if (state === "failed") {
    const advice = `Check the device's fleet_url and fleet_key, and the server. Then ${sync}.`;
    return failed("fleet", `Signed settings cannot be fetched. ${problem}`, advice);
  }
  const source = originIn(url) ?? "its fleet";
  if (typeof serial === "number") return passed("fleet", `The device has serial ${serial} from ${source}.`);
  return noted("fleet", `No signed settings have come from ${source} yet.`, `To fetch them now, ${sync}.`);
}

export async function* checkSettings(subject: Subject, { fleet }: Status): AsyncGenerator<Finding> {
  const allowlist = await subject.ask<StoredList>("allowlist");
  const blocklist = await subject.ask<StoredList>("blocklist");
  // The same words for two keys mean that the fault is in the whole image. A chip skips what is damaged.
  if (subject.isVirtual && allowlist.error !== undefined && allowlist.error === blocklist.error) {
    const advice = allowlist.error.includes("is damaged")
      ? `To keep the keys that can still be read, ${subject.edit("--salvage")}.`
      : `Move nvs.bin out of the folder. Then restore a backup, or start anew with \`${subject.commandLine("console")}\`.`;
    yield failed("settings", `They cannot be read. ${allowlist.error}`, advice);
    return;
  }
  yield checkList(subject, "allowlist", allowlist);
  yield checkList(subject, "blocklist", blocklist);
  if (subject.has("app_hosts")) yield checkList(subject, "app_hosts", await subject.ask("app_hosts"));
  for (const check of [checkLimits, checkCredentials, checkPins, checkRoots]) yield await check(subject);
  if (fleet) yield checkFleet(subject, fleet);
}
