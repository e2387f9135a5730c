export { type PlainTool, plainTools } from "./plain";
export { postJson, type PostOptions } from "./post";
export type { Provider } from "./provider";
export { anthropic, gemini, mcp, openai, openaiResponses } from "./shapes";
