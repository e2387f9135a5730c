import type { Layer } from "../policy/layer";
import { covers, isAnyHost } from "../policy/match";
import type { Pattern } from "../policy/pattern";
import type { SignedHost } from "../policy/policy";
import type { Porthole } from "../porthole";
import { type EffectivePatterns, effectivePatterns, formatPattern, overlap } from "./effective";

export interface Message {
  readonly role: string;
  readonly content?: unknown;
}

const MAX_LISTED = 24;

function listed(patterns: Pattern[]): string {
  const more = patterns.length - MAX_LISTED;
  return patterns.slice(0, MAX_LISTED).map(formatPattern).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function noticeText({ allowed, blocked }: EffectivePatterns, signedIn: SignedHost[] = []): string | undefined {
  const open = allowed.some((pattern) => isAnyHost(pattern) && !pattern.port);
  const reachableOf = (hosts: Pattern[]): Pattern[] =>
    overlap(allowed, hosts).filter((pattern) => !blocked.some((block) => covers(block, pattern)));
  const reachable = reachableOf(signedIn.filter((it) => !it.placeholder));
  const placeholders = signedIn.flatMap((it) => {
    const hosts = it.placeholder ? listed(reachableOf([it])) : "";
    return hosts
      ? `In a URL's path for ${hosts}, write {${it.placeholder}} where the secret goes; the device fills it in.`
      : [];
  });
  if (open && !blocked.length && !reachable.length && !placeholders.length) return undefined;
  const sentences = ["Network policy:"];
  if (!allowed.length) sentences.push("no host is reachable.");
  else sentences.push(open ? "any public host is reachable." : `only these are reachable: ${listed(allowed)}.`);
  if (allowed.length && blocked.length) sentences.push(`Blocked: ${listed(blocked)}.`);
  if (reachable.length) sentences.push(`Signed in by the device, so send no key of your own: ${listed(reachable)}.`);
  sentences.push(...placeholders);
  if (sentences.some((it) => it.includes("*."))) sentences.push("*.name means that name and its subdomains.");
  sentences.push("Retrying a refused request is useless; only the device's owner can change this.");
  return sentences.join(" ");
}

/** What a model should know of the policy that its calls are held to. Undefined when there is nothing to know. */
export function policyNotice(porthole: Porthole, layer?: Layer): string | undefined {
  return noticeText(effectivePatterns(porthole.policy.rules(layer)), porthole.policy.signedIn?.());
}

/** A copy of a prompt or message list with `notice` added to its system text. No notice changes nothing. */
export function withNotice(prompt: string, notice: string | undefined): string;
export function withNotice<M extends Message>(messages: readonly M[], notice: string | undefined): (M | Message)[];
export function withNotice(prompt: string | readonly Message[], notice: string | undefined): string | Message[] {
  if (typeof prompt === "string") return notice && prompt ? `${prompt}\n\n${notice}` : prompt || (notice ?? "");
  if (!notice) return [...prompt];
  const [first, ...rest] = prompt;
  if ((first?.role === "system" || first?.role === "developer") && typeof first.content === "string") {
    return [{ ...first, content: withNotice(first.content, notice) }, ...rest];
  }
  return [{ role: "system", content: notice }, ...prompt];
}
