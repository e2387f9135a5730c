import { useAuditLog } from "porthole/audit/log";
import { useCredentials } from "porthole/credentials/credentials";
import { startDevice } from "porthole/device";
import { registerFilesGroup } from "porthole/groups/cap_files";
import { registerHttpRequestGroup } from "porthole/groups/cap_http_request";
import { registerNetworkGroup } from "porthole/groups/cap_network";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { useLimits } from "porthole/limits/limits";

// The SDK calls the default export at boot, so this module can be preloaded too.
export default function main(): void {
  const groups = [registerHttpRequestGroup, registerNetworkGroup, registerWebFetchGroup, registerFilesGroup];
  startDevice({ parts: [...groups, useCredentials, useLimits, useAuditLog] });
}
