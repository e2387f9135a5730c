// Makes one request as the model would, and works out from its steps and its result how far it came.
import type { FailureResult } from "../../modules/base/failure";
import type { Subject } from "./subject";

/** `request` is for what belongs to no other step, such as a sign-in or a lack of memory. */
export type Step = "policy" | "request" | "name" | "address" | "connection" | "TLS" | "redirects" | "reply";

export interface Outcome {
  /** Where the first request went, if it came that far. */
  readonly address?: string;
  readonly isRedirected: boolean;
  /** Of the last request, if that is known. A path may hold a secret, so none is kept. */
  readonly origin?: string;
  /** Of the last reply, if any came. */
  readonly status?: number;
  readonly failure?: FailureResult;
}

const TOOLS = [
  { tool: "http_request", input: {} },
  { tool: "web_fetch", input: { mode: "raw" } },
];
const REFUSALS = ["DomainNotAllowed", "InvalidPolicy", "RateLimited", "CodeRefused"];
const BAD_REDIRECTS = ["TooManyRedirects", "InvalidUrl", "InvalidPort"];
/** Enough to show that a body arrives. */
const BODY_BYTES = 1024;
const PORT_SECONDS = 5;
/** A console leaves out a step while this many lines wait for a slow port. So only the first steps are sure to come. */
const SURE_STEPS = 12;

export function hostOf(origin: string): string {
  return origin.replace(/^https?:\/\/|:\d+$/g, "");
}

/** Of a URL, or of the step that announces a request. */
export function originIn(text = ""): string | undefined {
  return /^(?:GET )?(https?:\/\/[^/]+)/.exec(text)?.[1];
}

function isRedirect(status = 0): boolean {
  return status >= 300 && status < 400;
}

export async function readTools(subject: Subject): Promise<string[]> {
  return (await subject.require<{ tools: { name: string }[] }>("tools")).tools.map((it) => it.name);
}

/** Undefined if none of `tools` can make a request. */
export async function request(subject: Subject, tools: string[], url: URL): Promise<Outcome | undefined> {
  const chosen = TOOLS.find(({ tool }) => tools.includes(tool));
  if (!chosen) return undefined;
  const steps: string[] = [];
  const input = { ...chosen.input, url: url.href, max_body_bytes: BODY_BYTES };
  const result = (await subject.session.request(
    { tool: chosen.tool, input, steps: true },
    { signal: subject.signal, onEvent: (event) => event.type === "step" && steps.push(event.text) },
  )) as Partial<FailureResult> & { url?: string };
  subject.signal.throwIfAborted();
  const { code, error = "", status } = result;
  if (["Restarted", "ReplyDamaged"].includes(code as string)) throw new Error(error);

  const redirectAt = steps.findIndex((text) => /^status 3\d\d$/.test(text));
  const failure = code && code !== "StatusNotAccepted" ? (result as FailureResult) : undefined;
  const isRedirected = redirectAt >= 0 && (!!failure || steps.slice(redirectAt).some(originIn));
  const lastSeen = steps.map(originIn).filter(Boolean).at(-1) ?? url.origin;
  const isSure = steps.length < SURE_STEPS || !isRedirected;
  return {
    address: steps.map((text) => /^(?:connecting to|reusing) (\S+)$/.exec(text)?.[1]).find(Boolean),
    isRedirected,
    origin: originIn(result.url) ?? (isSure || error.startsWith(`${hostOf(lastSeen)} `) ? lastSeen : undefined),
    status,
    failure,
  };
}

/** False too if the device cannot try a TCP connection alone. */
async function isSecurePortOpen(subject: Subject, tools: string[], origin = ""): Promise<boolean> {
  if (!tools.includes("port_check") || !origin.startsWith("https:")) return false;
  const input = { host: hostOf(origin), port: portOf(origin), timeout: PORT_SECONDS };
  return (await subject.session.request({ tool: "port_check", input })).open === true;
}

export function portOf(origin: string): number {
  return Number(/:(\d+)$/.exec(origin)?.[1] ?? (origin.startsWith("https:") ? 443 : 80));
}

/** The step at which the last request met its failure. */
export async function failedStep(subject: Subject, tools: string[], outcome: Outcome): Promise<Step> {
  const { code, error, status } = outcome.failure as FailureResult;
  // After a 401 the request may be sent again, with a new token.
  if (status && status !== 401 && !isRedirect(status)) return "reply";
  if (REFUSALS.includes(code)) return "policy";
  if (BAD_REDIRECTS.includes(code) || error.startsWith("A redirect")) return "redirects";
  if (code === "DnsResolutionFailed" || error.includes("waiting for the address")) return "name";
  if (code === "AddressNotAllowed" || error.includes("needs IPv6")) return "address";
  if (code === "ConnectionFailed") return outcome.address ? "connection" : "request";
  if (code === "TlsFailed" || code === "ClockNotSet") return "TLS";
  if (code === "RequestFailed" || error.includes("waiting for the server")) return "reply";
  if (!error.includes("waiting for a connection")) return "request";
  // To the device, the handshake is a part of connecting.
  return (await isSecurePortOpen(subject, tools, outcome.origin)) ? "TLS" : "connection";
}

/** These end an https request before the server is dialled. */
export function isBeforeDialling({ code, error }: FailureResult): boolean {
  return code === "ClockNotSet" || error.startsWith("The setting ");
}
