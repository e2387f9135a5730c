export { History, type HistoryOptions } from "./history";
export { type PlainTool, plainTools } from "./plain";
export { postJson, type PostOptions } from "./post";
export type { ModelProvider, Provider } from "./provider";
export type { ModelReply, TextListener } from "./reply";
export { anthropic, gemini, mcp, openai, openaiResponses } from "./shapes";
