import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { reply } from "../../support/bytes";
import { fakeDevice } from "../../support/fake-device";

export const HTML = { "Content-Type": "text/html" };
export const JSON_TYPE = { "Content-Type": "application/json" };

/** A fake device with `web_fetch`. `group` holds the group's options; the rest are `fakeDevice`'s. */
export function webDevice({ group, ...options } = {}) {
  const device = fakeDevice(options);
  registerWebFetchGroup(device.porthole, group);
  const fetch = (input = {}, context?) => device.call("web_fetch", { url: "http://a.test/", ...input }, context);
  return Object.assign(device, { fetch });
}

/** A device whose one server gives `body` to every request, `size` bytes at a time. */
export function serving(body, headers: object = HTML, { size = 4096, ...options } = {}) {
  const bytes = reply(body, headers);
  const serve = (_request, peer) => {
    for (let at = 0; at < bytes.length; at += size) peer.send(bytes.subarray(at, at + size));
  };
  return webDevice({ serve, ...options });
}

/** The bodies of all pages of an answer. */
export async function allPages(device, input) {
  const bodies = [];
  for (let offset = 0; offset !== undefined;) {
    const result = await device.fetch({ ...input, offset });
    if (result.error || result.next_offset <= offset) throw new Error(JSON.stringify(result));
    if (result.truncated !== "next_offset" in result) throw new Error("truncated and next_offset disagree");
    bodies.push(result.body);
    offset = result.next_offset;
  }
  return bodies;
}
