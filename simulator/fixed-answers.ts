// `--resolve`. It wraps a host's ports, so it is the same on every engine, and a chip's build has none of it.
import type { Ports } from "../modules/base/ports";
import { type Address, parseAddress } from "../modules/base/url/address";
import { parsePort, splitPort } from "../modules/base/url/host";
import { parseTarget } from "../modules/policy/target";

/** Plain data, so that it can be sent to another engine as JSON. */
export interface FixedAnswer {
  readonly name: string;
  /** The one port of `name` that it is for. */
  readonly fromPort?: number;
  readonly address: string;
  /** Dialled in place of the port that was asked for. */
  readonly port?: number;
}

const USAGE = "Write it as example.com=127.0.0.1, or with ports as example.com:443=127.0.0.1:8443.";

/** Reads `NAME[:PORT]=ADDRESS[:PORT]`. An IPv6 address needs brackets before a port. */
export function parseFixedAnswer(text: string): FixedAnswer {
  const [, from, to] = /^([^=/]+)=(.+)$/.exec(text.replace(/\s/g, "")) ?? [];
  if (!from) throw new Error(USAGE);
  const source = parseTarget(from);
  if (source.address) throw new Error(`${source.name} is an address, which is never looked up. ${USAGE}`);
  const { host, port } = parseAddress(to) ? { host: to, port: undefined } : splitPort(to);
  const address = host.replace(/^\[(.*)\]$/, "$1");
  if (!parseAddress(address)) throw new Error(USAGE);
  return { name: source.name, fromPort: source.port, address, port: port === undefined ? undefined : parsePort(port) };
}

/** Those for this very port go before those for any. A look-up that has no port gets all of the name's. */
export function answersFor(answers: readonly FixedAnswer[], name: string, port?: number): FixedAnswer[] {
  const named = answers.filter((it) => it.name === name);
  if (port === undefined) return named;
  const exact = named.filter((it) => it.fromPort === port);
  return exact.length > 0 ? exact : named.filter((it) => it.fromPort === undefined);
}

export function withFixedAnswers(ports: Ports, answers: readonly FixedAnswer[] = []): Ports {
  if (answers.length === 0) return ports;
  return {
    ...ports,
    fixedAnswers: (name, port) =>
      answersFor(answers, name, port).map((it) => ({ address: parseAddress(it.address) as Address, port: it.port })),
  };
}
