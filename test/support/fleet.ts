// A fleet's keys and bundles, made as an owner makes them.
import { createHash, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { issueCa } from "./certificates";
import { runCli } from "./cli";
import { scratchFolder } from "./loopback";

async function succeed(...args: string[]) {
  const { status, stdout, stderr } = await runCli(args);
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** A new key pair, from `porthole fleet keygen`. */
export async function newFleet() {
  const keyPath = join(scratchFolder(), "fleet");
  await succeed("fleet", "keygen", keyPath);
  const publicPath = `${keyPath}.pub`;
  return {
    keyPath,
    publicPath,
    publicPem: readFileSync(publicPath, "utf8"),
    /** The options of `nvs set` that put a device in this fleet. */
    joining: (url: string) => ["--fleet-url", url, "--fleet-key", publicPath],
    /** What `porthole fleet sign` prints for these options. */
    sign: (serial: number, ...options: string[]) =>
      succeed("fleet", "sign", "--key", keyPath, "--serial", String(serial), ...options),
    /** A genuine signature over anything, which the command would not sign. Text is taken as the JSON itself. */
    signRaw(payload: object | string, header: object = { alg: "ES256" }) {
      const parts = [header, payload].map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
      const signed = parts.map((part) => Buffer.from(part).toString("base64url")).join(".");
      const signature = sign("sha256", Buffer.from(signed), { key: readFileSync(keyPath), dsaEncoding: "ieee-p1363" });
      return `${signed}.${signature.toString("base64url")}`;
    },
  };
}

/** As many of `item(0)`, `item(1)` and so on as fit in `most` characters. */
function fill(most: number, separator: string, item: (index: number) => string) {
  const items = [];
  for (let next; [...items, (next = item(items.length))].join(separator).length <= most;) items.push(next);
  return items.join(separator);
}

/** Every setting at its longest, by NVS key. Each `label` of one letter gives other values. `first` leads the roots. */
export function largestSettings(label = "a", first = "") {
  const list = (kind, start) => fill(320, ",", (index) => (index ? `${label}${kind}${index}.x` : start));
  const digest = (index) => createHash("sha256").update(`${label}${index}`).digest("hex");
  return {
    tls_ca: fill(3999, "", (index) => (!index && first) || issueCa(`Root ${label}${index}`).pem),
    tls_pins: fill(3999, ",", (index) => `${label}${index}=${digest(index)}`),
    http_allowlist: list("a", "example.test"),
    http_app_hosts: list("h", "api.telegram.org"),
    http_blocklist: list("b", "blocked.test"),
    http_limits: `calls=${1000 + label.charCodeAt(0)} writes=1000 sent_bytes=100000000 received_bytes=100000000 per_seconds=3600`,
  };
}
