// What an app needs of the core. The optional parts have their own manifests, and are imported from there.
export type { Body, BodyPiece } from "./net/fetch/body";
export type { ByteSource } from "./net/http/source";
export { type ServerSentEvent, serverSentEvents } from "./net/fetch/events";
export type { FetchInit } from "./net/fetch/fetch";
export type { InputOf } from "./call/input-schema";
export type { FetchResponse, ResponseHeaders } from "./net/fetch/response";
export type { CallSignal } from "./call/signal";
export { defineTool, type ToolContext, type ToolDefinition } from "./groups/define-tool";
export type { PageRange } from "./groups/page";
export type { ToolFiles } from "./groups/tool-files";
export type { Audit, AuditEntry } from "./call/audit";
export type { CallContext } from "./call/call";
export { Failure, type FailureCode, type FailureResult } from "./base/failure";
export type { GroupState, Registry, ToolDescription } from "./call/registry";
export type { Permission, Tool, ToolAnnotations } from "./call/tool";
export type { JsonResult } from "./call/result";
export type { JsonSchema } from "./call/schema";
export { registerHttpRequestGroup } from "./groups/cap_http_request";
export type { ApprovalRequest, Approver, EventListener, PortholeEvent } from "./call/oversight";
export type { Layer, LayerSpec } from "./policy/layer";
export type { Limits, LimitsSpec, Measure, Usage } from "./policy/limits";
export type { Phase, Phases, PhaseSource, PhaseSpec } from "./policy/phases";
export type { Caller, Policy } from "./policy/policy";
export type { Decision } from "./policy/rules";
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
  Socket,
  SocketOptions,
} from "./base/ports";
export type { Fuel, Need, Pipe, Stage } from "./base/stage";
export type * from "./call/results";
export { clearTemporaryFiles } from "./files/temporary";
