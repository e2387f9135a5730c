// The package's entry point on Node. A chip gets the same names from `porthole/…`.
export * from "../../modules/index";
export * from "../../modules/providers/index";
export {
  type CredentialContext,
  type CredentialSpec,
  type CredentialStore,
  useCredentials,
} from "../../modules/credentials/credentials";
export { registerFilesGroup } from "../../modules/groups/cap_files";
export { registerNetworkGroup } from "../../modules/groups/cap_network";
export { registerWebFetchGroup, type WebFetchOptions } from "../../modules/groups/cap_web_fetch";
export {
  type AuditLog,
  type AuditLogOptions,
  type AuditPage,
  type LoggedEntry,
  useAuditLog,
} from "../../modules/audit/log";
export { type DeviceLimits, useLimits } from "../../modules/limits/limits";
export { policyNotice, withNotice } from "../../modules/notice/notice";
export { createNodePorts, type NodeHostOptions } from "./host";
export { memorySettings, nvsSettings } from "./settings";
