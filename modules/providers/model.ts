// A model that the owner chooses in settings, so that one image serves every API.
import { invalidInput, messageOf, quote } from "../base/failure";
import type { Porthole } from "../porthole";
import type { ModelProvider } from "./provider";
import { anthropic, gemini, openai, openaiResponses } from "./shapes";

/** Texts, as NVS has them. An empty one counts as absent. */
export interface ModelSettings {
  /** `openai`, which is the default, `openai-responses`, `anthropic` or `gemini`. */
  readonly provider?: string;
  /** The URL to post to. For Gemini, the part of it before `/models/`. */
  readonly endpoint?: string;
  readonly model?: string;
  /** A JSON object of more members for each request. They replace the usual ones, and `null` removes one. */
  readonly extra?: string;
}

export interface RequestOptions {
  readonly system?: string;
  /** False makes the model answer in words. */
  readonly mayCall?: boolean;
}

export interface Model {
  readonly provider: ModelProvider<unknown[], unknown, unknown>;
  readonly url: string;
  /** Those that the API needs besides its key. */
  readonly headers: Readonly<Record<string, string>>;
  /** For `history.request`: asks for a stream, with the tools that the model may see now. */
  request(porthole: Porthole, options?: RequestOptions): object;
}

type Members = Record<string, unknown>;

const PROVIDERS: readonly Model["provider"][] = Object.freeze([openai, openaiResponses, anthropic, gemini]);
/** The Messages API has no default. */
const MAX_TOKENS = 4096;
/** Chat Completions counts tokens only if it is asked to, and some compatible servers refuse a request that asks. */
const COUNTS_IF_ASKED = /^https:\/\/api\.openai\.com\//i;

function badSetting(name: string, fault: string): Error {
  return invalidInput(`The ${name} setting ${fault}.`, "Correct the setting.");
}

function readExtra(text: string, list: string): Members {
  let extra;
  try {
    extra = JSON.parse(text || "{}");
  } catch (error) {
    throw badSetting("extra", `is not valid JSON: ${messageOf(error)}`);
  }
  if (Object(extra) !== extra || Array.isArray(extra)) {
    throw badSetting("extra", 'must be a JSON object, such as {"reasoning_effort": "low"}');
  }
  if (list in extra || "stream" in extra) throw badSetting("extra", `cannot set ${list} or stream`);
  return extra;
}

/** A member that is undefined is not sent. */
function usualMembers({ provider, url }: Model, model: string, system: string | undefined, forbid?: true): Members {
  if (provider === gemini) {
    const toolConfig = forbid && { functionCallingConfig: { mode: "NONE" } };
    return { systemInstruction: system && { parts: [{ text: system }] }, toolConfig };
  }
  const common = { model, stream: true, tool_choice: forbid && "none" };
  if (provider === anthropic)
    return { ...common, max_tokens: MAX_TOKENS, system, tool_choice: forbid && { type: "none" } };
  if (provider === openaiResponses) return { ...common, instructions: system };
  const stream_options = COUNTS_IF_ASKED.test(url) ? { include_usage: true } : undefined;
  return { ...common, stream_options, messages: system && [{ role: "system", content: system }] };
}

/** Throws an `InvalidInput` that names the setting at fault. */
export function chooseModel(settings: ModelSettings): Model {
  const name = settings.provider?.trim().toLowerCase() || "openai";
  const provider = PROVIDERS.find((it) => it.dialect.name === name);
  if (!provider) {
    throw badSetting("provider", `is ${quote(name)}, not one of ${PROVIDERS.map((it) => it.dialect.name).join(", ")}`);
  }
  const model = settings.model?.trim() ?? "";
  let url = settings.endpoint?.trim() ?? "";
  if (!/^https?:\/\//i.test(url))
    throw badSetting("endpoint", url ? "must start with https:// or http://" : "is missing");
  if (!model) throw badSetting("model", "is missing");
  if (provider === gemini) {
    if (/\?(?!alt=sse$)/.test(url)) throw badSetting("endpoint", "must have no query for Gemini");
    url = `${url.replace(/\/(models(\/.*)?)?$/, "")}/models/${model.replace(/^models\//, "")}:streamGenerateContent?alt=sse`;
  }
  const extra = readExtra(settings.extra?.trim() ?? "", provider.dialect.list);
  const chosen: Model = {
    provider,
    url,
    headers: provider === anthropic ? { "anthropic-version": "2023-06-01" } : {},
    request(porthole, { system, mayCall = true } = {}) {
      const listed = provider.tools(porthole);
      // The APIs refuse an empty list of tools, and a choice without tools.
      const tools = listed.length ? listed : undefined;
      const forbid = (tools && !mayCall) || undefined;
      const members: Members = { ...usualMembers(chosen, model, system || undefined, forbid), tools, ...extra };
      for (const name in extra) if (extra[name] === null) delete members[name];
      return members;
    },
  };
  return chosen;
}
