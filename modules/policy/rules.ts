import { type Address, formatAddress } from "../base/url/address";
import { type AddressClass, classify, tunnelledIpv4 } from "./address-class";
import { allows, blocks, isAnyHost, type Target } from "./match";
import type { Pattern } from "./pattern";

/** One level of the policy: a stored list, a layer or the phase. A target has to pass them all. */
export interface Level {
  readonly name: string;
  /** Undefined leaves the choice to the other levels; empty allows nothing. */
  readonly allowed?: readonly Pattern[];
  readonly blocked?: readonly Pattern[];
  /** Allowed entries that the parent does not cover. */
  readonly dropped?: readonly Pattern[];
  readonly problems?: readonly string[];
}

/** The policy for one call at one moment, outermost level first. That one is the allowlist, with the app's hosts for the app. */
export type Rules = readonly Level[];

export interface Decision {
  readonly allowed: boolean;
  /** Set for a refusal. */
  readonly code?: "DomainNotAllowed" | "AddressNotAllowed";
  /** The level that decided, and its entry if one did. */
  readonly layer: string;
  readonly entry?: string;
  readonly reason: string;
}

const LOOPBACK_NAME = /(^|\.)localhost$/;
const PRIVATE_NAME = /(^|\.)(local|lan|internal|home\.arpa)$/;

export function isLocalName(name: string): boolean {
  return LOOPBACK_NAME.test(name) || PRIVATE_NAME.test(name);
}

function refusal(code: Decision["code"], layer: string, reason: string, entry?: string): Decision {
  return { allowed: false, code, layer, entry, reason };
}

function label(target: Target): string {
  const host = target.name.includes(":") ? `[${target.name}]` : target.name;
  return target.port && target.port !== 80 && target.port !== 443 ? `${host}:${target.port}` : host;
}

function findBlock(rules: Rules, target: Target, address?: Address): Decision | undefined {
  const tunnelled = address && tunnelledIpv4(address);
  for (const { name, blocked } of rules) {
    const pattern = blocked?.find((it) => blocks(it, target, address) || (tunnelled && blocks(it, target, tunnelled)));
    if (!pattern) continue;
    const code = pattern.address ? "AddressNotAllowed" : "DomainNotAllowed";
    return refusal(code, name, `${label(target)} is blocked by "${pattern.entry}" in the ${name}.`, pattern.entry);
  }
  return undefined;
}

function notListed({ name, allowed, problems }: Level, target: Target): Decision {
  const near = allowed?.find((it) => allows(it, { name: target.name, address: target.address }));
  const detail = problems?.[0] ?? (near ? `It has only "${near.entry}".` : allowed?.length ? "" : "It allows nothing.");
  return refusal("DomainNotAllowed", name, `${label(target)} is not allowed by the ${name}. ${detail}`.trim());
}

/** The allowlist's entry that vouches for a non-public address. `*` never does, nor lends itself to one that does. */
function findOwnersWord(
  list: readonly Pattern[],
  target: Target,
  at: Address,
  kind: AddressClass,
): Pattern | undefined {
  const listed = list.filter((it) => !isAnyHost(it) && allows(it, target));
  if (!listed.length) return undefined;
  const localName = kind === "loopback" ? LOOPBACK_NAME : kind === "private" ? PRIVATE_NAME : undefined;
  return listed.find((it) => localName?.test(it.name ?? "")) ?? list.find((it) => it.address && allows(it, target, at));
}

/** Judges a target by its name, and by its address too if it is one or `resolved` is given. */
export function judge(rules: Rules, target: Target, resolved?: Address): Decision {
  const address = resolved ?? target.address;
  const kind = address ? classify(address) : "public";
  const subject = (): string =>
    `${label(target)} ${target.address ? "is" : `resolves to ${formatAddress(address as Address)},`} a`;
  if (kind === "forbidden") {
    const reason = `${subject()} link-local, metadata, multicast or unspecified address, which is never reachable.`;
    return refusal("AddressNotAllowed", "address rules", reason);
  }
  const block = findBlock(rules, target, address);
  if (block) return block;

  let layer = "";
  let entry = "";
  for (const level of rules) {
    if (!level.allowed) continue;
    const pattern = level.allowed.find((it) => allows(it, target));
    if (!pattern) return notListed(level, target);
    layer = level.name;
    entry = pattern.entry;
  }
  if (kind !== "public" && !findOwnersWord(rules[0].allowed ?? [], target, address as Address, kind)) {
    const needed = target.address ? "that address" : "both that name and that address";
    const reason = `${subject()} ${kind} address, and the ${rules[0].name} would have to list ${needed}.`;
    return refusal("AddressNotAllowed", rules[0].name, reason);
  }
  return { allowed: true, layer, entry, reason: `${label(target)} is allowed by "${entry}" in the ${layer}.` };
}
