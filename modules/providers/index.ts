export { History, type HistoryOptions, type LastTurn } from "./history";
export { chooseModel, type Model, type ModelSettings, type RequestOptions } from "./model";
export { type PlainTool, plainTools } from "./plain";
export { postJson, type PostOptions } from "./post";
export type { ModelProvider, Provider } from "./provider";
export type { ModelReply, TextListener } from "./reply";
export { anthropic, gemini, mcp, openai, openaiResponses } from "./shapes";
export type { TokenUsage } from "./streams/draft";
