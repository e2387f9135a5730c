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

/** Has the device download each file to its path. */
export async function store(device: Device, files: Record<string, Uint8Array>) {
  for (const [save_path, content] of Object.entries(files)) {
    device.network.serve(
      PORT,
      answering(() => reply(content, { Connection: "close" })),
    );
    const result = await device.call("http_request", {
      url: `http://${HOST}:${PORT}/`,
      save_path,
      timeout_ms: 120_000,
    });
    if (result.saved_bytes !== content.length) throw new Error(`Storing ${save_path} gave ${JSON.stringify(result)}`);
  }
}

/** Stores up to 999 files of 100 bytes, much faster than calls would, and a folder among them. Gives the files' names. */
export async function storeManyFiles(device: Device, count: number) {
  const names = Array.from({ length: count }, (_, at) => `file-${String(at).padStart(3, "0")}`);
  device.runScript(`
    const disk = importNow("embedded:storage/files");
    disk.createDirectory("file-300.d");
    disk.openFile({ path: "file-300.d/inner", mode: "w" }).close();
    let at = 0;
    const timer = importNow("timer").repeat(() => {
      const file = disk.openFile({ path: "file-" + String(1000 + at).slice(1), mode: "w" });
      file.write(new Uint8Array(100), 0);
      file.close();
      if (++at === ${count}) importNow("timer").clear(timer);
    }, 1);`);
  while ((await device.call("list_files", { path: names.at(-1) })).error) await device.idle(20_000);
  return names;
}
