import { messageOf } from "../base/failure";
import type { Layer } from "../policy/layer";
import type { Usage } from "../policy/limits";
import type { Phase } from "../policy/phases";
import type { Policy } from "../policy/policy";
import { effectivePatterns, formatPattern } from "./effective";
import { noticeText } from "./notice";

/** The effective policy, for an owner to read. Entries are spelled as in a layer: a bare name is exact. */
export interface PolicyDescription {
  readonly phase: Phase;
  readonly allowed: string[];
  readonly blocked: string[];
  /** Those of the app's hosts that its own requests can reach, if there are any. */
  readonly appHosts?: string[];
  /** Entries of layers that count for nothing, since the level above does not cover them. */
  readonly dropped: { readonly layer: string; readonly entry: string }[];
  /** What is wrong with the stored lists and limits. */
  readonly problems: string[];
  /** The limits that hold, if any do, and their use. */
  readonly limits?: Usage[];
  readonly notice?: string;
}

/** Apart, so that a chip's heap does not hold both sets of rules at once. */
function describeAppHosts(policy: Policy): { hosts: string[]; problems: readonly string[] } {
  const rules = policy.appHostRules();
  return { hosts: effectivePatterns(rules).allowed.map(formatPattern), problems: rules[0].problems ?? [] };
}

export function describePolicy(policy: Policy, layer?: Layer): PolicyDescription {
  const app = describeAppHosts(policy);
  const rules = policy.rules(layer);
  const effective = effectivePatterns(rules);
  const problems = rules.flatMap((level) => level.problems ?? []).concat(app.problems);
  let limits: Usage[] = [];
  try {
    limits = policy.limiter?.usage(layer) ?? [];
  } catch (error) {
    problems.push(messageOf(error));
  }
  return {
    phase: policy.phases.current,
    allowed: effective.allowed.map(formatPattern),
    blocked: effective.blocked.map(formatPattern),
    ...(app.hosts.length > 0 && { appHosts: app.hosts }),
    dropped: rules.flatMap(({ name, dropped = [] }) => dropped.map(({ entry }) => ({ layer: name, entry }))),
    problems,
    ...(limits.length > 0 && { limits }),
    notice: noticeText(effective, policy.signedIn?.()),
  };
}
