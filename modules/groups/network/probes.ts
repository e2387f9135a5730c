// Both go through the gate: a lookup of an unlisted name can carry data out, and a port check can scan a LAN.
import { Failure, invalidInput } from "../../base/failure";
import { formatAddress } from "../../base/url/address";
import { bracketIpv6, type Host, parseHost } from "../../base/url/host";
import { defineTool, type BuiltInContext } from "../define-tool";

interface PortInput {
  host: string;
  port: number;
  timeout: number;
}

function readHost(given: string): Host {
  const text = given.trim();
  try {
    return parseHost(text.includes("/") ? text : bracketIpv6(text));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw invalidInput(error.message, `${error.hint} Leave out any scheme, port and path.`);
  }
}

async function lookUp(input: { hostname: string }, { porthole, call }: BuiltInContext): Promise<object> {
  const host = readHost(input.hostname);
  const addresses = (await porthole.client.gate.admit(call, host).resolve()).addresses.map(formatAddress);
  return { hostname: host.name, addresses: addresses.filter((it, at) => addresses.indexOf(it) === at) };
}

function portTimeoutMs({ timeout }: PortInput): number {
  return Math.round(timeout * 1000);
}

async function checkPort(input: PortInput, { porthole, call }: BuiltInContext): Promise<object> {
  const { client, ports } = porthole;
  const { host, port } = input;
  const target = { ...readHost(host), port };
  const timeoutMs = portTimeoutMs(input);
  const route = await client.gate.admit(call, target).resolve();
  const connection = call.hold(route.connect());
  // The port gets the whole time: after a long queue or lookup, an open one would pass for silent.
  call.setDeadline(2 * timeoutMs);
  const dialledAt = ports.ticks();
  const latency = await call.wait<number | null>("the port's answer", (resolve, reject) => {
    call.hold(ports.startTimer(timeoutMs, () => resolve(null)));
    const onWritable = (): void => {
      resolve(Math.round(ports.ticks() - dialledAt));
      connection.close();
    };
    // A `Failure` is the device's own trouble, such as no Wi-Fi, and says nothing about the port.
    const onError = (error?: unknown): void => (error instanceof Failure ? reject(error) : resolve(null));
    connection.listen({ onWritable, onReadable: onWritable, onError });
  });
  return { host: target.name, port, open: latency !== null, latency_ms: latency };
}

export const DNS_LOOKUP = defineTool<{ hostname: string }>({
  builtIn: true,
  name: "dns_lookup",
  description: "Get the IP addresses of an allowed host name.",
  permission: "autonomous",
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: {
    type: "object",
    properties: { hostname: { type: "string" } },
    required: ["hostname"],
  },
  run: lookUp,
});

export const PORT_CHECK = defineTool<PortInput>({
  builtIn: true,
  name: "port_check",
  description: "Test whether a TCP port is open on an allowed host. Sends no data.",
  permission: "autonomous",
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: {
    type: "object",
    properties: {
      host: { type: "string", description: "A name or IP address." },
      port: { type: "integer", minimum: 1, maximum: 65535, code: "InvalidPort" },
      timeout: { type: "number", minimum: 0.01, maximum: 30, default: 5, description: "Seconds." },
    },
    required: ["host", "port"],
  },
  timeoutMs: portTimeoutMs,
  run: checkPort,
});
