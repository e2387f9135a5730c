import { randomUUID } from "node:crypto";
import * as assert from "uvu/assert";
import { reply } from "../../support/bytes";
import { answering } from "../../support/loopback";
import { type Device, HOST } from "./device";

const PORT = 8080;
/** A script has to fit in one message to the chip. */
const FILES_IN_SCRIPT = 8;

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

/** Throws unless the device has each file, with this content. */
export async function assertHolds(device: Device, files: Record<string, Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    assert.ok((await readStored(device, path))?.equals(content), `${path} is missing or has changed`);
  }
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

/** Gives what `expression` comes to in an app whose ports have these options. It may use `ports` and `files`. */
export async function inApp(device: Device, options: object, expression: string) {
  // The firmware's own ports are running too, so these ask for the smallest budget.
  options = { memoryBytes: 16384, ...options };
  device.runScript(`
    const ports = importNow("porthole/moddable/host").createPorts(${JSON.stringify(options)});
    const { files } = ports;
    let value;
    try { value = ${expression}; } catch (error) { value = error.message; }
    ports.settings.set("app", "http_blocklist", JSON.stringify(value));`);
  await device.idle(2000);
  // The blocklist carries the value, because the console shows that key.
  return JSON.parse((await device.send({ command: "blocklist" })).list);
}

/** What `writeFiles` puts in a file. */
export const contentOf = (size: number) => Buffer.alloc(size).map((_, at) => at);

/**
 * Writes files of these sizes, and their folders, through the SDK's module. Unlike calls, that is quick and makes no
 * folder of Porthole's. A size of `null` removes the file.
 */
export async function writeFiles(device: Device, sizes: Record<string, number | null>) {
  const files = Object.entries(sizes);
  while (files.length) await writeBatch(device, files.splice(0, FILES_IN_SCRIPT));
}

async function writeBatch(device: Device, files: [string, number | null][]) {
  const mark = randomUUID();
  device.runScript(`
    const disk = importNow("embedded:storage/files");
    const bytes = new Uint8Array(256);
    for (let at = 0; at < 256; at++) bytes[at] = at;
    const files = ${JSON.stringify(files)};
    const timer = importNow("timer").repeat(() => {
      const [path, size] = files.shift();
      for (let end = 0; (end = path.indexOf("/", end + 1)) > 0; ) disk.createDirectory(path.slice(0, end));
      const file = disk.openFile({ path, mode: "w" });
      for (let at = 0; at < size; at += 256) file.write(bytes.subarray(0, Math.min(256, size - at)), at);
      file.close();
      if (size === null) disk.delete(path);
      if (files.length) return;
      importNow("timer").clear(timer);
      importNow("porthole/moddable/platform").platform.createSettings().set("rig", "done", "${mark}");
    }, 1);`);
  await device.until("end of the writing", () => device.flash.nvs.includes(mark));
}
