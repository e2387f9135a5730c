// The tests of one URL: each step up to a reply, and what to do about the one that fails.
import { Failure, type FailureResult } from "../../modules/base/failure";
import { formatUrl, parseUrl } from "../../modules/base/url/url";
import type { Decision } from "../../modules/policy/rules";
import { ALLOWLIST_KEY } from "../../modules/policy/stored";
import { UsageError } from "../io";
import { failed, type Finding, noted, passed, skipped } from "./finding";
import { failedStep, hostOf, isBeforeDialling, portOf, readTools, request, type Step } from "./request";
import { isOffline, type Status } from "./status";
import type { Subject } from "./subject";

/** Reads the URL as the device would, but takes one with no scheme for https. */
export function readUrl(given: string): URL {
  const text = given.trim();
  const hasScheme = /^(https?:|[a-z][a-z\d+.-]*:\/\/)/i.test(text);
  // The parser's own message would quote the whole URL, with any secret in it.
  if (hasScheme && !/^https?:/i.test(text)) throw new UsageError("The URL has to start with https:// or http://.");
  try {
    return new URL(formatUrl(parseUrl(hasScheme ? text : `https://${text}`)));
  } catch (error) {
    const cause = error instanceof Failure ? error.message : "The URL is not valid.";
    throw new UsageError(`${cause} Give a URL such as https://example.com/.`);
  }
}

function allowing(subject: Subject, entry: string): string {
  if (subject.options.allow !== undefined) return `add ${entry} to --allow`;
  return subject.editList("allowlist", "add", entry);
}

async function refusalAdvice(subject: Subject, url: string, { layer, entry, code, reason }: Decision): Promise<string> {
  const host = hostOf(new URL(url).origin);
  if (layer === "address rules") return "No setting allows that address. Use another host.";
  if (layer === "blocklist") {
    if (!entry) return "Mend the blocklist, as its own line says.";
    return `To lift the block, ${subject.editList("blocklist", "remove", entry)}.`;
  }
  if (layer !== "allowlist") return `To see the layers and the phase, run \`${subject.commandLine("policy")}\`.`;
  if (reason.includes(ALLOWLIST_KEY)) return "The stored allowlist has to be mended first, as the lines above say.";
  const forApp = await subject.ask<Decision>("policy", { check: url, caller: "app" });
  const isAppHost = code === "DomainNotAllowed" && forApp.error === undefined && forApp.allowed;
  const aside = isAppHost ? "The app's own requests may go there, but this check asks as the model does. " : "";
  return `${aside}To let the model reach it, ${allowing(subject, host)}.`;
}

function tlsAdvice(subject: Subject, host: string, failure: FailureResult): string {
  const { code, error } = failure;
  if (code === "ClockNotSet") return "The clock has to be set first. See its own line.";
  if (isBeforeDialling(failure)) return "Mend the pins or the roots, as their own lines say.";
  if (code === "Timeout") return "The port is open, but the handshake did not end. Check that it speaks https.";
  const pin = `confirm that SHA-256 on the server itself, and ${subject.edit(`--pin ${host}=SHA256`)}`;
  if (error.includes("root is unknown")) return `To trust its root, ${subject.edit("--ca FILE")}. Or ${pin}.`;
  if (error.includes("is pinned")) return `If the server has a new certificate, ${pin}.`;
  if (error.includes("SHA-256 of")) return `Check the host's name and the clock. If the server is yours, ${pin}.`;
  if (error.includes("is not TLS")) return "Try the URL with http://, or with the server's https port.";
  return failure.retryable
    ? "Check again. If it lasts, see the server's log."
    : "The server's TLS settings have to change.";
}

async function adviceFor(subject: Subject, step: Step, failure: FailureResult, origin?: string): Promise<string> {
  const { code, error } = failure;
  if (code === "Busy") return "Check again when the device's other calls have ended.";
  if (code === "RateLimited") return `Wait, or to see the limits, ${subject.type("limits")}.`;
  if (code === "SignInFailed" && error.includes("DomainNotAllowed")) {
    return `To allow the host of the credential's oauth URL, ${subject.editList("app_hosts", "add", "HOST")}.`;
  }
  if (code === "SignInFailed") return `Check the host's credential. To list them, ${subject.type("credentials")}.`;
  if (code === "CodeRefused") return "Check the URL of a page or of data, since this app fetches no code.";
  if (code === "InvalidPolicy") return "Mend the limits, as their own line says.";
  if (step === "request") return failure.hint;
  if (step === "policy") {
    const decision =
      origin && code === "DomainNotAllowed" && (await subject.ask<Decision>("policy", { check: origin }));
    if (decision && decision.error === undefined && !decision.allowed) return refusalAdvice(subject, origin, decision);
    return `To see what is allowed, run \`${subject.commandLine("policy")}\`.`;
  }
  if (step === "address") {
    if (code !== "AddressNotAllowed") return failure.hint;
    const address = /resolves to (\S+), a (?!link-local)/.exec(error)?.[1];
    if (address) return `If that is the server that you mean, ${allowing(subject, address)}.`;
    return `Use another host, or to see what is blocked, run \`${subject.commandLine("policy")}\`.`;
  }
  if (step === "name") return "Check the name's spelling, and that the device's network reaches its DNS server.";
  if (step === "connection") return "Check the port, that the server is running, and that no firewall is in the way.";
  if (step === "TLS") return tlsAdvice(subject, origin ? hostOf(origin) : "HOST", failure);
  if (step === "redirects") return "Check the URL that they should end at, or mend the server.";
  return "The server was reached, so look for the cause there. Try the same URL in a browser.";
}

/** The lines of the steps between the policy and the redirects, had they all passed. */
function connectionSteps(origin: string, address?: string, failure?: FailureResult): Finding[] {
  const host = hostOf(origin);
  const isAddress = /^[\d.]+$|^\[/.test(host);
  return [
    passed("name", isAddress ? `${host} is an address, and needs no lookup.` : `${host} resolves.`),
    passed("address", `The policy lets the device connect to ${address ?? "it"}.`),
    failure && isBeforeDialling(failure)
      ? skipped("connection", "None was made, because TLS could not start.")
      : passed("connection", `Port ${portOf(origin)} accepts connections.`),
    origin.startsWith("https:")
      ? passed("TLS", "The server's certificate is trusted.")
      : noted("TLS", "The URL is plain http, so nothing is encrypted."),
  ];
}

function checkStatus(subject: Subject, status: number): Finding {
  const text = `The server answered with status ${status}.`;
  if (status < 300) return passed("reply", text);
  if (status < 400) return noted("reply", `${text} It names no other URL to go on to.`);
  const reached = "The way to the server works.";
  if (status === 401 || status === 403) {
    const advice = `If it needs a key, ${subject.type("credentials add host=HOST secret=KEY")}.`;
    return failed("reply", text, `${reached} It wants a credential, or refuses the one that it got. ${advice}`);
  }
  const isPassing = status >= 500 || status === 408 || status === 429;
  return failed("reply", text, `${reached} ${isPassing ? "Check again later." : "Check the URL's path and query."}`);
}

/** Stops at the first step that fails. It prints no path, query or body: any of them may hold a secret. */
export async function* checkUrl(subject: Subject, status: Status, url: URL): AsyncGenerator<Finding> {
  const decision = await subject.ask<Decision>("policy", { check: url.href });
  if (decision.error !== undefined) return yield failed("policy", decision.error, decision.hint);
  if (!decision.allowed)
    return yield failed("policy", decision.reason, await refusalAdvice(subject, url.href, decision));
  const allowed = passed("policy", decision.reason);
  if (isOffline(status)) return yield* [allowed, skipped("request", "None was sent, because the board has no Wi-Fi.")];

  const tools = await readTools(subject);
  const outcome = await request(subject, tools, url);
  if (!outcome) {
    const advice = "To check a URL, add registerHttpRequestGroup or registerWebFetchGroup to the app's parts.";
    return yield* [allowed, failed("request", "This app has no tool that can make one.", advice)];
  }
  const { address, isRedirected, origin, failure } = outcome;
  const step = failure ? await failedStep(subject, tools, outcome) : "reply";
  const fault = failure && failed(step, failure.error, await adviceFor(subject, step, failure, origin));
  const steps = [allowed, ...connectionSteps(url.origin, address, isRedirected ? undefined : failure)];
  if (fault && !isRedirected && step !== "reply") {
    const at = steps.findIndex((it) => it.test === step);
    return yield* [...(at < 0 ? [allowed] : steps.slice(0, at)), fault];
  }
  yield* steps;
  const redirects = `They lead to ${origin ?? "another URL"}`;
  if (fault && step !== "reply") {
    const text = step === "redirects" ? fault.text : `${redirects}, where the ${step} step fails. ${fault.text}`;
    return yield { ...fault, test: "redirects", text };
  }
  yield passed("redirects", isRedirected ? `${redirects}.` : "There are none.");
  yield fault ?? checkStatus(subject, outcome.status as number);
}
