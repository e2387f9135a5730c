import type { Porthole } from "../modules/porthole";

/** Ends every call, and resolves once all is stored. Calls `onRenewing` if a token renewal has to finish first. */
export function closePorthole(porthole: Porthole, onRenewing: () => void): Promise<void> {
  const closed = porthole.close();
  if (porthole.registry.calls.some((call) => !call.aborted)) onRenewing();
  return closed;
}
