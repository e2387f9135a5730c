// An app of a user's own on `startDevice`, for the Moddable simulator and the emulated core.
import { useAuditLog } from "porthole/audit/log";
import { startDevice } from "porthole/device";
import { registerHttpRequestGroup } from "porthole/index";

export default async function main() {
  let decide;
  const device = startDevice({
    parts: [registerHttpRequestGroup, useAuditLog],
    keys: ["url", "last"],
    approve({ tool }) {
      device.announce({ type: "question", tool });
      return new Promise((resolve) => (decide = resolve));
    },
  });
  device.addCommand("yes", () => decide(true));
  device.addCommand("fetch", async () => {
    await device.online();
    await device.clockSet();
    const text = await (await device.porthole.fetch(device.settings.get("url"))).text();
    device.settings.set("last", text);
    return { text };
  });
}
