import { verifyEs256 } from "../../../hosts/node/host";
import { useAuditLog } from "../../../modules/audit/log";
import { useCredentials } from "../../../modules/credentials/credentials";
import { Device } from "../../../modules/device/device";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerHttpRequestGroup } from "../../../modules/groups/cap_http_request";
import { useLimits } from "../../../modules/limits/limits";
import { reply } from "../../support/bytes";
import { fakeHost } from "../../support/fake-host";

export const HOUR_MS = 3_600_000;
export const FLEET_URL = "http://fleet.test/site.jws";

/** A fake host whose `answer` is what the fleet's server sends. Any other host answers 200. */
export function fleetHost(fleet, keys = {}, options = {}) {
  const serve = (request, peer) => (request.target.includes(".jws") ? host.answer(request, peer) : reply("ok"));
  const host = Object.assign(fakeHost({ serve, ports: { verifyEs256 }, ...options }), {
    answer: (_request, _peer) => reply("", {}, 404),
    publish: (bundle) => void (host.answer = () => reply(bundle)),
    /** All of NVS, by key. */
    stored: () => Object.fromEntries([...host.nvs.items].map(([place, { value }]) => [place.split("\n")[1], value])),
  });
  const all = { fleet_url: FLEET_URL, fleet_key: fleet.publicPem, ...keys };
  for (const [key, value] of Object.entries(all)) if (value !== undefined) host.nvs.set("app", key, value);
  return host;
}

/** Starts a device on `host`. Unless `staysOn` is given, it syncs only when it is told to. */
export function powerOn(host, { staysOn = false, openRadio = undefined, ports = host.ports, ...options } = {}) {
  const waiting = new Map();
  let output = "";
  let lastId = 0;
  function write(text) {
    const lines = (output + text).split("\n");
    output = lines.pop();
    for (const { id, result } of lines.map((line) => JSON.parse(line))) waiting.get(id)?.(result);
  }
  const parts = [registerHttpRequestGroup, registerFilesGroup, useCredentials, useLimits, useAuditLog];
  const device = new Device({ ports, staysOn, openRadio, openConsole: () => write }, { parts, ...options });
  function send(request) {
    device.receive(Buffer.from(`${JSON.stringify({ id: ++lastId, ...request })}\n`));
    return new Promise((resolve) => waiting.set(lastId, resolve));
  }
  const ask = (request) => host.clock.run(send(request));
  const sync = () => ask({ command: "fleet", sync: true });
  return {
    device,
    porthole: device.porthole,
    send,
    ask,
    sync,
    /** Publishes `bundle`, and syncs. */
    take: (bundle) => (host.publish(bundle), sync()),
    get: (url) => ask({ tool: "http_request", input: { url } }),
    log: async () => (await ask({ command: "audit", from: 0 })).entries,
  };
}

/** From now on, counts each change to NVS and each file that is made or renamed. */
export function countWrites(host) {
  const writes = [];
  for (const [port, names] of [
    [host.nvs, ["set", "remove"]],
    [host.files, ["create", "rename", "remove"]],
  ]) {
    for (const name of names) {
      const real = port[name].bind(port);
      port[name] = (...values) => (writes.push(`${name} ${values.slice(0, 2)}`), real(...values));
    }
  }
  return writes;
}
