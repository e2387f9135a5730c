import { chmodSync, mkdirSync, writeFileSync } from "node:fs";

// 0.1.0 had the command in dist/tools, and links and MCP configurations name that path.
mkdirSync("dist/tools", { recursive: true });
writeFileSync("dist/tools/bin.js", '#!/usr/bin/env node\nrequire("../cli/bin");\n');
for (const path of ["dist/cli/bin.js", "dist/tools/bin.js"]) chmodSync(path, 0o755);
