// What an app needs of the core. The optional parts have their own manifests, and are imported from there.
export type { Body, BodyPiece, ByteSource } from "./app/body";
export { type ServerSentEvent, serverSentEvents } from "./app/events";
export type { FetchInit } from "./app/fetch";
export type { InputOf } from "./app/input-schema";
export type { FetchResponse, ResponseHeaders } from "./app/response";
export type { CallSignal } from "./app/signal";
export { defineTool, type ToolContext, type ToolDefinition } from "./app/tool";
export type { ToolFiles } from "./app/tool-files";
export type { Audit, AuditEntry } from "./capability/audit";
export type { CallContext } from "./capability/call";
export { Failure, type FailureCode, type FailureResult } from "./capability/failure";
export type {
  EventListener,
  GroupState,
  Permission,
  PortholeEvent,
  Registry,
  Tool,
  ToolAnnotations,
  ToolDescription,
  ToolResult,
} from "./capability/registry";
export type { JsonResult } from "./capability/result";
export type { JsonSchema } from "./capability/schema";
export { registerHttpRequestGroup } from "./groups/cap_http_request";
export type { ApprovalRequest, Approver } from "./http/client";
export type { Layer, LayerSpec } from "./policy/layer";
export type { LimitsSpec, Usage } from "./policy/limits";
export type { Phase, PhaseSpec } from "./policy/phases";
export type { Policy } from "./policy/policy";
export { Porthole, type PortholeOptions } from "./porthole";
export type {
  Closable,
  Digest,
  FileReader,
  Files,
  FileWriter,
  HostLimits,
  HostMemory,
  Ports,
  Settings,
  Sink,
  Socket,
  SocketOptions,
} from "./ports";
export type {
  DnsLookupResult,
  DownloadResult,
  HttpRequestResult,
  ListFilesResult,
  JsonValue,
  PageResult,
  PortCheckResult,
  ResultOf,
  ToolResults,
  WebFetchResult,
} from "./results";
export { clearTemporaryFiles } from "./sinks/temporary";
