import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { mcp } from "../modules/providers/shapes";
import { memberText, parseExactly, stringify, verbatim } from "./json-text";
import type { DeviceEvent, Session } from "./session";

export interface McpOptions {
  readonly version: string;
  readonly input: Readable;
  readonly output: Writable;
  /** Ends the service, as the end of `input` does. */
  readonly signal?: AbortSignal;
  /** Given each step of each call. */
  readonly onStep?: (event: DeviceEvent) => void;
  readonly onError: (error: Error) => void;
}

/** The arguments of each call that has come and not yet started, by its id, as the client wrote them. */
function watchArguments(input: Readable): Map<unknown, string> {
  const written = new Map<unknown, string>();
  createInterface({ input }).on("line", (line) => {
    try {
      const { id, method } = JSON.parse(line);
      const text = method === "tools/call" && memberText(line, "params", "arguments");
      if (text) written.set(id, text);
    } catch {
      // The server reports it.
    }
  });
  return written;
}

/** Serves a device's tools, and none of its owner's commands, until `input` ends. Rejects if the device stops. */
export async function serveMcp(session: Session, options: McpOptions): Promise<void> {
  const { version, input, output, onStep } = options;
  const { notice } = await session.request({ command: "policy" });
  const listing = await session.request({ command: "tools" });
  const instructions = notice as string | undefined;
  const server = new Server({ name: "porthole", version }, { capabilities: { tools: {} }, instructions });
  let crash: unknown;

  server.onerror = options.onError;
  server.setRequestHandler(ListToolsRequestSchema, () => listing);
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal, sendNotification }) => {
    const text = written.get(requestId);
    written.delete(requestId);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    function onEvent(event: DeviceEvent): void {
      if (event.type === "step") return onStep?.(event);
      // Progress must rise, and a redirect or a crawl starts the count again.
      if (progressToken === undefined || event.bytes <= progress) return;
      progress = event.bytes;
      const params = { progressToken, progress, total: event.total };
      sendNotification({ method: "notifications/progress", params }).catch(options.onError);
    }

    // A call that was cancelled before its turn came must not start.
    signal.throwIfAborted();
    const wanted = { steps: !!onStep, progress: progressToken !== undefined };
    const request = { tool: params.name, input: text ? verbatim(text) : params.arguments, ...wanted };
    const result = await session.request(request, { onEvent, signal }).catch((error) => {
      crash = error;
      setImmediate(() => input.destroy());
      throw error;
    });
    if (result.code === "UnknownTool") {
      // Not an `McpError`, whose message has the prefix that the client adds too.
      throw Object.assign(new Error(`${result.error} ${result.hint}`), { code: ErrorCode.InvalidParams });
    }
    const json = stringify(result);
    return mcp.shape.reply({ result, text: json, structured: parseExactly(json) as Record<string, unknown> }, params);
  });

  const written = watchArguments(input);
  await server.connect(new StdioServerTransport(input, output));
  await finished(input, { writable: false, signal: options.signal }).catch(() => {});
  // What needs no network is still answered. Closing cancels the rest.
  await new Promise(setImmediate);
  await server.close();
  if (crash) throw crash;
}
