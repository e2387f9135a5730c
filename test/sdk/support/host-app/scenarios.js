import { registerHttpRequestGroup } from "porthole/groups/cap_http_request";
import { createPorts } from "porthole/moddable/host";
import { Porthole } from "porthole/porthole";

const PRELOADED = /(a+)(?<last>b)?/;

function sleep(ports, ms) {
  return new Promise((resolve) => ports.startTimer(ms, resolve));
}

/** Bodies are too long to trace, so each is given as its length. */
export async function calls({ options, allow, heldBytes = 0, inputs }) {
  const porthole = new Porthole({ ports: createPorts(options) });
  registerHttpRequestGroup(porthole);
  porthole.setAllowlist(allow);
  globalThis.held = new ArrayBuffer(heldBytes);
  const summarise = ({ status, code, body, next_offset, saved_bytes }) => {
    return { status, code, length: body?.length, next_offset, saved_bytes };
  };
  const results = [];
  for (const input of inputs) results.push(await porthole.registry.call("http_request", input).then(summarise));
  return results;
}

export async function throwingCallbacks({ port }) {
  const ports = createPorts();
  const events = [];
  function fail(event) {
    events.push(event);
    throw new Error(event);
  }
  ports.startTimer(0, () => fail("timer"));
  await sleep(ports, 10);
  await new Promise((resolve) =>
    ports.connect({
      address: "127.0.0.1",
      port,
      onWritable: () => fail("writable"),
      onReadable: () => fail("readable"),
      onError(error) {
        resolve();
        fail(`error: ${error.message}`);
      },
    }),
  );
  await sleep(ports, 100);
  return events;
}

/** Writes at a pace of its own, so that a write meets the server's reset before the socket's poll does. */
export function writeAfterReset({ port }) {
  const ports = createPorts();
  return new Promise((resolve) => {
    const socket = ports.connect({
      address: "127.0.0.1",
      port,
      onWritable() {
        for (let i = 0; i < 3; i++) {
          socket.write(Uint8Array.of(i));
          for (const end = Date.now() + 300; Date.now() < end;);
        }
      },
      onReadable: (count) => socket.read(new Uint8Array(count)),
      onError: () => resolve("ended"),
    });
  });
}

export async function names() {
  const asked = [];
  const resolve = async (name) => (asked.push(name), []);
  const ports = createPorts({ addresses: { "a.test": ["192.0.2.1"] }, resolve });
  const answers = [];
  for (const name of ["localhost", "x.localhost", "a.test", "constructor"]) answers.push(await ports.resolve(name));
  return { answers, asked };
}

export function matches({ times }) {
  let total = 0;
  for (let i = 0; i < times; i++) total += PRELOADED.exec(`${i}aab`).groups.last.length;
  return total;
}
