// What an app needs of the core. The optional parts have their own manifests, and are imported from there.
export type { AuditEntry } from "./capability/audit";
export type { CallContext } from "./capability/call";
export { Failure, type FailureCode, type FailureResult } from "./capability/failure";
export type { JsonResult } from "./capability/result";
export type { PortholeEvent, ToolDescription, ToolResult } from "./capability/registry";
export { registerHttpRequestGroup } from "./groups/cap_http_request";
export type { ApprovalRequest } from "./http/client";
export type { Layer, LayerSpec } from "./policy/layer";
export type { Phase, PhaseSpec } from "./policy/phases";
export { Porthole, type PortholeOptions } from "./porthole";
export type { Ports, Settings } from "./ports";
export { clearTemporaryFiles } from "./sinks/temporary";
