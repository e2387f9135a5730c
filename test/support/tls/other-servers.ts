// Whole calls to four makes of TLS server. Each listens on loopback alone, and sends nothing elsewhere.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { ecKeys, issueCa, issueLeaf, rsaKeys } from "../certificates";
import { freePorts, isInstalled, launch } from "../debian-servers";
import { skipped } from "../engine";
import { assertHas } from "../fake-device";
import { scratchFolder } from "../loopback";
import { HOST } from "./chains";

/** nginx puts the name in its session tickets. */
const LONG_HOST = `${"long-name.".repeat(23)}${HOST}`;

const root = issueCa("Root");
const middle = issueCa("Middle", { issuer: root });

/** Each gives the arguments, and any variables, that serve chain.pem in `folder`. `version` is undefined for the defaults. */
const SERVERS = {
  nginx: {
    debian: "nginx-light",
    program: "/usr/sbin/nginx",
    prepare(folder, port, version) {
      const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map((it) => `${it}_temp_path ${it};`)
        .join(" ");
      const tls = `ssl_certificate chain.pem; ssl_certificate_key key.pem; ${version ? `ssl_protocols TLSv${version};` : ""}`;
      const site = `server { listen 127.0.0.1:${port} ssl; ${tls} keepalive_timeout 0; return 200 "hello $ssl_session_reused"; }`;
      const text = `daemon off; master_process off; pid nginx.pid; events {} http { ${paths} access_log off; ${site} }`;
      writeFileSync(join(folder, "nginx.conf"), text);
      return { args: ["-p", folder, "-c", "nginx.conf", "-e", "stderr"] };
    },
  },
  Caddy: {
    debian: "caddy",
    program: "/usr/bin/caddy",
    prepare(folder, port, version) {
      const server = {
        listen: [`127.0.0.1:${port}`],
        protocols: ["h1", "h2"],
        automatic_https: { disable: true },
        tls_connection_policies: [version ? { protocol_min: `tls${version}`, protocol_max: `tls${version}` } : {}],
        routes: [{ handle: [{ handler: "static_response", body: "hello" }] }],
      };
      const apps = {
        http: { servers: { only: server } },
        tls: {
          disable_ocsp_stapling: true,
          certificates: { load_files: [{ certificate: "chain.pem", key: "key.pem" }] },
        },
        pki: { certificate_authorities: { local: { install_trust: false } } },
      };
      writeFileSync(join(folder, "caddy.json"), JSON.stringify({ admin: { disabled: true }, apps }));
      return { args: ["run", "--config", "caddy.json"], env: { HOME: folder } };
    },
  },
  OpenSSL: {
    debian: "openssl",
    program: "/usr/bin/openssl",
    prepare: (_, port, version) => ({
      args: `s_server -www -accept 127.0.0.1:${port} -cert chain.pem -cert_chain middle.pem -key key.pem`
        .split(" ")
        .concat(version ? `-tls${version.replace(".", "_")}` : []),
    }),
  },
  GnuTLS: {
    debian: "gnutls-bin",
    program: "/usr/bin/gnutls-serv",
    prepare(folder, port, version) {
      const library = join(folder, "loopback-only.so");
      execFileSync("cc", ["-shared", "-fPIC", join(__dirname, "loopback-only.c"), "-o", library]);
      const args = `--http --port ${port} --x509certfile chain.pem --x509keyfile key.pem`.split(" ");
      if (version) args.push("--priority", `NORMAL:-VERS-ALL:+VERS-TLS${version}`);
      return { args, env: { LD_PRELOAD: library } };
    },
  },
};

async function start({ program, prepare }, keys, version) {
  const [folder, [port]] = [scratchFolder(), await freePorts(1)];
  const leaf = issueLeaf(middle, [HOST, LONG_HOST], { keys });
  const files = { "chain.pem": leaf.pem + middle.pem, "middle.pem": middle.pem, "key.pem": leaf.keyPem };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { args, env = {} } = prepare(folder, port, version);
  return { url: `https://${HOST}:${port}/`, stop: await launch(program, args, port, { cwd: folder, env }) };
}

/** What a device needs in order to call these servers. */
export const SERVER_OPTIONS = {
  allow: "127.0.0.1," + HOST,
  addresses: { [HOST]: ["127.0.0.1"], [LONG_HOST]: ["127.0.0.1"] },
  roots: root.pem,
};

/** `get(url)` makes a call of `http_request`. */
export function describeServers(test, get, hasTls13) {
  for (const [name, server] of Object.entries(SERVERS)) {
    if (!isInstalled(server.debian, existsSync(server.program))) continue;
    for (const version of [undefined, "1.2", "1.3"])
      test(`${name} with ${version ? `TLS ${version} alone` : "its defaults"} ${version === "1.3" && !hasTls13 ? "is refused by an old Mbed TLS" : "answers, and again"}`, async () => {
        const expected =
          version === "1.3" && !hasTls13 ? { code: "TlsFailed" } : { status: 200, body: /hello|<html>/i };
        for (const keys of [ecKeys(), rsaKeys()]) {
          const { url, stop } = await start(server, keys, version);
          try {
            for (let call = 0; call < 2; call++) assertHas(await get(url), expected);
          } finally {
            stop();
          }
        }
      });
  }
}

/** For the device, which has no room for a long ticket. */
export function describeTickets(test, get, hasTls13) {
  if (!existsSync(SERVERS.nginx.program)) return skipped("resuming a session with nginx", "it is not installed");
  if (!hasTls13) skipped("resuming a session of TLS 1.3", "Mbed TLS is older than 3");
  for (const version of hasTls13 ? ["1.2", "1.3"] : ["1.2"])
    test(`nginx resumes a session of TLS ${version}; one with a long ticket is let go, and does no harm`, async () => {
      const { url, stop } = await start(SERVERS.nginx, ecKeys(), version);
      const bodies = [];
      for (const host of [HOST, HOST, LONG_HOST, LONG_HOST]) bodies.push((await get(url.replace(HOST, host))).body);
      stop();
      assert.equal(bodies, ["hello .", "hello r", "hello .", "hello ."]);
    });
}
