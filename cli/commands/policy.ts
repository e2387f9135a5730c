import { type Command, Option } from "commander";
import { Failure } from "../../modules/base/failure";
import { type Address, parseAddress } from "../../modules/base/url/address";
import type { PolicyDescription } from "../../modules/notice/describe";
import { isLoopback } from "../../modules/policy/address-class";
import { formatLimits } from "../../modules/policy/limits";
import type { Caller } from "../../modules/policy/policy";
import type { Decision } from "../../modules/policy/rules";
import { parseTarget } from "../../modules/policy/target";
import { answersFor } from "../../simulator/fixed-answers";
import type { Session } from "../../simulator/session";
import { type Io, printable, printJson, UsageError, warn } from "../io";
import { addDeviceOptions, ask, type DeviceOptions, withDevice } from "./device-options";

interface PolicyOptions extends DeviceOptions {
  readonly check?: string;
  readonly caller?: Caller;
  readonly json?: true;
}

function listing({ phase, allowed, blocked, appHosts, dropped, limits = [], notice }: PolicyDescription): string {
  return [
    `Phase:   ${phase}`,
    `Allowed: ${allowed.join(", ") || "nothing"}`,
    ...(appHosts ? [`App:     ${appHosts.join(", ")}`] : []),
    `Blocked: ${blocked.join(", ") || "nothing"}`,
    ...dropped.map(({ entry, layer }) => `Dropped: ${entry} (${layer}; the level above does not cover it)`),
    ...limits.map((it) => `Limits:  ${formatLimits(it.limits)} (${it.name}; used: ${formatLimits(it.used)})`),
    `Notice:  ${notice ?? "none"}`,
  ].join("\n");
}

async function check(session: Session, target: string, options: PolicyOptions): Promise<Decision> {
  try {
    const { name, port } = parseTarget(target);
    const fixed = answersFor(options.resolve ?? [], name, port)[0]?.address;
    const address = fixed && !isLoopback(parseAddress(fixed) as Address) ? fixed : undefined;
    return await ask<Decision>(session, { command: "policy", check: target, address, caller: options.caller });
  } catch (error) {
    throw error instanceof Failure ? new UsageError(`${error.message} ${error.hint}`) : error;
  }
}

async function show(session: Session, options: PolicyOptions, io: Io): Promise<void> {
  if (options.caller && options.check === undefined) throw new UsageError("--caller goes with --check.");
  const policy = await ask<PolicyDescription>(session, { command: "policy" });
  for (const problem of policy.problems) warn(io, problem);
  const decision = options.check === undefined ? undefined : await check(session, options.check, options);
  if (decision?.allowed === false) io.exitCode = 1;
  if (options.json) return printJson(io, decision ?? policy);
  const text = decision
    ? `${decision.code ? `refused (${decision.code})` : "allowed"}: ${decision.reason}`
    : listing(policy);
  io.stdout.write(`${printable(text)}\n`);
}

export function addPolicyCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("policy"))
    .description("print the effective policy and the model's notice")
    .option("--check <url>", "say why a URL passes or not, without touching the network")
    .addOption(new Option("--caller <who>", "whose request to check (default: model)").choices(["model", "app"]))
    .option("--json", "print JSON")
    .action((options: PolicyOptions) => withDevice(options, io, (session) => show(session, options, io)));
}
