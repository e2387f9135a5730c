import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** For `runMcsim`: stores an allowlist of loopback alone, and the origin at which a test app finds its server. */
export function furnishFor(server) {
  return (home) => {
    const nvs = join(home, ".porthole-mcsim/nvs");
    mkdirSync(nvs, { recursive: true });
    writeFileSync(join(nvs, "app.http_allowlist"), "127.0.0.1");
    writeFileSync(join(nvs, "test.origin"), server.url());
  };
}
