import type { Layer } from "../policy/layer";
import type { Phase } from "../policy/phases";
import type { Policy } from "../policy/policy";
import { effectivePatterns, formatPattern } from "./effective";
import { noticeText } from "./notice";

/** The effective policy, for an owner to read. Entries are spelled as in a layer: a bare name is exact. */
export interface PolicyDescription {
  readonly phase: Phase;
  readonly allowed: string[];
  readonly blocked: string[];
  /** Entries of layers that count for nothing, since the level above does not cover them. */
  readonly dropped: { readonly layer: string; readonly entry: string }[];
  /** What is wrong with the stored lists. */
  readonly problems: string[];
  readonly notice?: string;
}

export function describePolicy(policy: Policy, layer?: Layer): PolicyDescription {
  const rules = policy.rules(layer);
  const effective = effectivePatterns(rules);
  return {
    phase: policy.phases.current,
    allowed: effective.allowed.map(formatPattern),
    blocked: effective.blocked.map(formatPattern),
    dropped: rules.flatMap(({ name, dropped = [] }) => dropped.map(({ entry }) => ({ layer: name, entry }))),
    problems: rules.flatMap(({ problems = [] }) => problems),
    notice: noticeText(effective, policy.signedIn?.()),
  };
}
