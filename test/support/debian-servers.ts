// Debian's nginx and httpbin, each on loopback with a private configuration, for as long as a test file runs.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { issueCa, issueLeaf, rsaKeys } from "./certificates";
import { skipped } from "./engine";
import { scratchFolder } from "./loopback";

const NGINX = "/usr/sbin/nginx";
/** Another Python on the PATH would not see Debian's packages. */
export const PYTHON = "/usr/bin/python3";
const START_MS = 60_000;

/** Whether the tests that need a package can run. CI must never pass without them. */
export function isInstalled(name, found) {
  if (found) return true;
  if (process.env.CI === "true") throw new Error(`${name} is not installed.`);
  skipped(`calls to ${name}`, "that Debian package is not installed");
  return false;
}

export const hasNginx = () => isInstalled("nginx-light", existsSync(NGINX));
export const hasPython = () => isInstalled("python3", existsSync(PYTHON));
export const hasHttpbin = () =>
  isInstalled("python3-httpbin", spawnSync(PYTHON, ["-Ic", "import httpbin"]).status === 0);

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => (socket.destroy(), resolve(true)));
    socket.on("error", () => resolve(false));
  });
}

/** Gives the function that stops the server. */
export async function launch(program, args, port, options = {}) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const stop = () => void (process.off("exit", stop), child.kill("SIGKILL"));
  process.on("exit", stop);
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  for (const started = Date.now(); !(await isListening(port)); await sleep(50)) {
    if (child.exitCode !== null || Date.now() - started > START_MS) throw new Error(`${program} failed: ${errors}`);
  }
  return stop;
}

export async function startHttpbin() {
  const [port] = await freePorts(1);
  const script = "import sys, httpbin; httpbin.app.run('127.0.0.1', int(sys.argv[1]), load_dotenv=False)";
  const stop = await launch(PYTHON, ["-Ic", script, String(port)], port);
  return { url: (path) => `http://127.0.0.1:${port}${path}`, stop };
}

/** Serves `files` on a port for each of `http`, `rsa`, `ecdsa` and `tls13`. `log()` gives the requests so far. */
export async function startNginx(files) {
  const folder = scratchFolder();
  const write = (name, content) => writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, "www/folder"), { recursive: true });
  for (const [name, content] of Object.entries(files)) write(`www/${name}`, content);

  const root = issueCa("Root");
  const middle = issueCa("Middle", { issuer: root });
  for (const [name, keys] of Object.entries({ rsa: rsaKeys(), ecdsa: undefined })) {
    const leaf = issueLeaf(middle, ["localhost"], { keys });
    write(`${name}.pem`, leaf.pem + middle.pem + leaf.keyPem);
  }
  write("root.pem", root.pem);

  const [http, rsa, ecdsa, tls13] = await freePorts(4);
  const secure = (port, name, versions) =>
    `listen 127.0.0.1:${port} ssl; ssl_protocols ${versions}; ssl_certificate ${name}.pem; ssl_certificate_key ${name}.pem;`;
  const listeners = [
    `listen 127.0.0.1:${http};`,
    secure(rsa, "rsa", "TLSv1.2 TLSv1.3"),
    secure(ecdsa, "ecdsa", "TLSv1.2"),
    secure(tls13, "ecdsa", "TLSv1.3"),
  ];
  const site = `
    location /gzip/ { alias www/; gzip on; gzip_types *; gzip_min_length 0; }
    location /brief/ { alias www/; keepalive_timeout 50ms; }
    location /last/ { alias www/; keepalive_timeout 0; }
    location /forced/ { proxy_pass http://127.0.0.1:${http}/gzip/; proxy_set_header Accept-Encoding gzip; }`;
  write(
    "nginx.conf",
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) => `${it}_temp_path ${it};`).join(" ")}
      types { text/html html; text/plain txt; application/json json; }
      default_type application/octet-stream;
      root www; gzip_http_version 1.0;
      log_format fields escape=json '{"connection":$connection,"status":$status,"range":"$http_range"}';
      access_log access.log fields;
      ${listeners.map((listener) => `server { ${listener} ${site} }`).join("\n")}
    }`,
  );
  const stop = await launch(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], http);

  const ports = { http, rsa, ecdsa, tls13 };
  return {
    url: (kind, path, host = "localhost") => `${kind === "http" ? "http" : "https"}://${host}:${ports[kind]}${path}`,
    root: root.pem,
    log: () => JSON.parse(`[${readFileSync(join(folder, "access.log"), "utf8").trim().split("\n")}]`),
    stop,
  };
}
