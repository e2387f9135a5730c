import { VirtualDevice } from "../../simulator/device";
import { scratchFolder } from "../support/loopback";

/** A device on an engine. Unlike a `Session`, this passes on any option of the engine's and sends any text as a line. */
export async function boot(startEngine, options = {}) {
  const device = new VirtualDevice(scratchFolder());
  const waiting = new Map();
  const samples = [];
  let output = "";
  let lastId = 0;
  let onCrash;
  const crashed = new Promise<never>((_, reject) => (onCrash = reject));
  crashed.catch(() => {});

  function onOutput(text) {
    const lines = (output + text).split("\n");
    output = lines.pop();
    for (const line of lines) {
      const { id, result } = JSON.parse(line);
      if (result) waiting.get(id)(line);
    }
  }
  const defaults = { device, app: { allow: "127.0.0.1" }, addresses: {}, onNotice: console.log };
  const engine = await startEngine({ ...defaults, onOutput, onCrash, onSample: (it) => samples.push(it), ...options });

  /** `members` is the JSON text of all but the id. */
  function sendText(members: string) {
    const id = ++lastId;
    engine.send(`{"id":${id},${members}}\n`);
    return Promise.race([crashed, new Promise<string>((resolve) => waiting.set(id, resolve))]);
  }
  const send = async (members: string) => JSON.parse(await sendText(members)).result;
  const request = (input) => send(`"tool":"http_request","input":${JSON.stringify(input)}`);
  return { send, sendText, request, samples, flashPath: device.flashPath, stop: () => engine.stop() };
}
