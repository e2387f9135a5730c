import { reply } from "../../support/bytes";
import { answering } from "../../support/loopback";
import { type Device, HOST } from "./device";

const PORT = 8080;

/** A stored file, as the device itself reads and sends it. Undefined if it has none of that name. */
export async function readStored(device: Device, path: string) {
  let form: Buffer | undefined;
  device.network.serve(
    PORT,
    answering(({ body }) => ((form = Buffer.from(body)), reply("", { Connection: "close" }))),
  );
  const input = { url: `http://${HOST}:${PORT}/`, method: "POST", multipart: [{ name: "file", path }] };
  const result = await device.call("web_fetch", input);
  if (form) return form.subarray(form.indexOf("\r\n\r\n") + 4, form.lastIndexOf("\r\n--"));
  if (!/no (stored )?file/i.test(result.error)) throw new Error(`Reading ${path} gave ${JSON.stringify(result)}`);
}
