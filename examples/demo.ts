// `npm start`: the main job, on a virtual device, against a server on this computer.
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Session } from "../simulator/session";

const serve: RequestListener = ({ url }, response) => {
  if (url === "/weather") response.setHeader("Content-Type", "application/json").end('{"city":"Zürich","celsius":21}');
  else if (url === "/away") response.writeHead(302, { Location: "http://tracker.test/" }).end();
  else response.setHeader("Content-Type", "text/plain").end("12:00 sensor ok\n".repeat(10_000));
};

async function demonstrate(device: Session, origin: string): Promise<void> {
  const { list } = await device.request({ command: "allowlist", set: "api.example.test, 127.0.0.1" });
  console.log(`The owner stores an allowlist in NVS: ${list}`);
  const calls = {
    "An allowed call": { url: `${origin}/weather` },
    "A refused host": { url: "https://evil.test/collect" },
    "A refused redirect": { url: `${origin}/away` },
    "A cut body": { url: `${origin}/log`, max_body_bytes: 24 },
    "A saved file": { url: `${origin}/log`, save_path: "logs/today.txt" },
  };
  for (const [title, input] of Object.entries(calls)) {
    const result = await device.request({ tool: "http_request", input });
    console.log(`\n${title}\n  > ${JSON.stringify(input)}\n  < ${JSON.stringify(result)}`);
  }
  console.log("\nNow try a real URL:\n  npm run build");
  console.log(`  npx porthole call http_request '{"url":"https://example.com/"}' --allow example.com`);
}

const server = createServer(serve).listen(0, "127.0.0.1", async () => {
  const folder = mkdtempSync(join(tmpdir(), "porthole-demo-"));
  const device = await Session.start({ folder, addresses: { "api.example.test": ["127.0.0.1"] } });
  try {
    await demonstrate(device, `http://api.example.test:${(server.address() as AddressInfo).port}`);
  } finally {
    await device.close();
    server.close();
    rmSync(folder, { recursive: true });
  }
});
