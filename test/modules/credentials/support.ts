import { useCredentials } from "../../../modules/credentials/credentials";
import { reply } from "../../support/bytes";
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
