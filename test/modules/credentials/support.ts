import { base64InPlace, base64Length } from "../../../modules/base/text/base64";
import { useCredentials } from "../../../modules/credentials/credentials";
import { bytesOf, reply, textOf } from "../../support/bytes";
import { fakeDevice } from "../../support/fake-device";

/** Made up, with every kind of character that an encoder changes. */
export const SECRET = "Zq7/mK2x9Lp4+Rt&v=";
export const STARS = "*".repeat(SECRET.length);

/** A device that allows a.test and b.test. `get` calls `http_request`, on `https://a.test/` unless told. */
export function signedDevice(credentials = [{}], options = {}) {
  const device = fakeDevice({ allow: "a.test, b.test", serve: () => reply("ok"), ...options });
  const store = useCredentials(device.porthole);
  for (const fields of credentials) store.add({ host: "a.test", secret: SECRET, ...fields });
  const get = (input = {}, context?) => device.request({ url: "https://a.test/", ...input }, context);
  return Object.assign(device, { store, get });
}

export const base64 = (text) => {
  const bytes = bytesOf(text);
  const buffer = new Uint8Array(base64Length(bytes.length));
  buffer.set(bytes);
  return textOf(base64InPlace(buffer, bytes.length));
};

/** ASCII with every character as a `\u` escape. */
export const escaped = (text) => Array.from(text, (char: string) => `\\u00${char.charCodeAt(0).toString(16)}`).join("");

/** ASCII as UTF-16, after a byte-order mark. */
export function utf16(text, isBigEndian = false) {
  const units = [[0xff, 0xfe], ...Array.from(text, (char: string) => [char.charCodeAt(0), 0])];
  return Uint8Array.from(units.flatMap((unit) => (isBigEndian ? unit.reverse() : unit)));
}
