import { auditCommand, useAuditLog } from "porthole/audit/log";
import { Console } from "porthole/console/console";
import { credentialsCommand } from "porthole/credentials/command";
import { useCredentials } from "porthole/credentials/credentials";
import { clearTemporaryFiles } from "porthole/files/temporary";
import { board } from "porthole/firmware/board";
import { filesCommand, registerFilesGroup } from "porthole/groups/cap_files";
import { registerHttpRequestGroup } from "porthole/groups/cap_http_request";
import { registerNetworkGroup } from "porthole/groups/cap_network";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { limitsCommand, useLimits } from "porthole/limits/limits";
import { Heap } from "porthole/moddable/heap";
import { createPorts } from "porthole/moddable/host";
import { Porthole } from "porthole/porthole";
import { Clock } from "./clock";
import { formatCommand, storageStatus, wifiCommand } from "./commands";
import { Line } from "./line";
import { hasRoomForLine } from "./room";
import { Station } from "./station";

/** Runs once, at boot. */
export function start(): void {
  const ports = createPorts({ filesRoot: "/" });
  const porthole = new Porthole({ ports });
  const { budget } = porthole;
  registerHttpRequestGroup(porthole);
  registerNetworkGroup(porthole);
  registerWebFetchGroup(porthole);
  registerFilesGroup(porthole);

  clearTemporaryFiles(ports.files);
  const clock = new Clock(ports, board.timeSource);
  const station = new Station(ports, board.openRadio, () => void clock.sync());
  let statusCount = 0;
  const status = (): object => ({
    uptime_ms: ports.ticks(),
    // `--port` tells a restart by it.
    status_count: ++statusCount,
    last_reset: board.lastReset?.(),
    heap: {
      free_bytes: Heap.freeBytes(),
      free_slots: Heap.freeSlots(),
      system_free_bytes: Heap.freeSystemBytes(),
      body_ceiling: ports.bodyCeiling(),
    },
    memory: { budget_bytes: budget.size, used_bytes: budget.used, peak_bytes: budget.peak },
    wifi: station.status(),
    clock: clock.status(),
    storage: storageStatus(ports.files),
  });

  const line = new Line(
    board.openWire(),
    ports.startTimer,
    (lineBytes, quiet) => hasRoomForLine(porthole, lineBytes, quiet),
    (bytes) => console.receive(bytes),
  );
  const console: Console = new Console({
    porthole,
    callsAtOnce: ports.limits.activeCalls,
    ordersCallsWithoutId: true,
    write: (text) => line.write(text),
    commands: {
      status,
      wifi: wifiCommand(station),
      credentials: credentialsCommand(useCredentials(porthole)),
      files: filesCommand(porthole),
      format: formatCommand(ports.files),
      limits: limitsCommand(useLimits(porthole)),
      audit: auditCommand(porthole, useAuditLog(porthole)),
    },
  });
  console.announce({ type: "ready" });
}
