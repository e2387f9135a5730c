// The command, in a process of its own, is told to end while a token renewal is on its way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { NvsFileSettings } from "../../nvs/settings";
import { sourcePath } from "../../simulator/engines/sources";
import { reply } from "./bytes";
import { runCli } from "./cli";
import { loopbackServer, scratchFolder } from "./loopback";
import { SECRETS, tokenServer } from "./services";

const line = (message) => `${JSON.stringify(message)}\n`;
const toolCall = (input) =>
  line({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "http_request", arguments: input } });

/** As a terminal does, to the whole process group. */
const signal = (name) => (child) => process.kill(-child.pid, name);

const EXITS = {
  "call outlasts its timeout": { args: (input) => ["call", "http_request", line({ ...input, timeout_ms: 2000 })] },
  "call gets Ctrl-C twice": {
    onEachEngine: true,
    args: (input) => ["call", "http_request", line(input)],
    end: signal("SIGINT"),
    again: signal("SIGINT"),
    // Longer than an engine has to stop when nothing is being renewed.
    replyMs: 5500,
  },
  "console gets SIGTERM": {
    args: () => ["console"],
    stdin: (input) => line({ tool: "http_request", input }),
    end: signal("SIGTERM"),
  },
  "mcp's input ends": { onEachEngine: true, args: () => ["mcp"], stdin: toolCall, end: (child) => child.stdin.end() },
  "mcp's client stops reading": {
    args: () => ["mcp"],
    stdin: toolCall,
    end(child) {
      child.stdout.destroy();
      child.stdin.write(line({ jsonrpc: "2.0", id: 2, method: "ping" }));
    },
  },
};

export function declareExitChecks(test, engine) {
  for (const [name, { onEachEngine, args, stdin, end, again, replyMs = 200 }] of Object.entries(EXITS)) {
    // The other cases differ only in the command, which is the same on every engine.
    if (engine !== "node" && !onEachEngine) continue;
    test(`on ${engine}, a renewal that has been sent is stored when ${name}`, async () => {
      const tokens = tokenServer({ rotates: true });
      let sendToken;
      const server = await loopbackServer((request, socket) => {
        if (request.target !== "/token") return reply("ok");
        const answer = tokens.answer(request);
        sendToken = () => socket.write(answer);
        end?.(child);
      });
      const folder = scratchFolder();
      const image = join(folder, "nvs.bin");
      const { CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN } = SECRETS;
      const oauth = `oauth=${server.url("/token")} client_id=${CLIENT_ID} refresh_token=${REFRESH_TOKEN}`;
      const lists = ["--allow", server.url("/api/"), "--app-hosts", server.url("/token")];
      const credential = `host=127.0.0.1 http=yes ${oauth} secret=${CLIENT_SECRET}`;
      await runCli(["nvs", "set", image, ...lists, "--add-credential", credential]);

      const input = { url: server.url("/api/") };
      const command = ["-r", "ts-node/register", "cli/bin.ts", ...args(input), "--device", folder, "--engine", engine];
      const child = spawn(process.execPath, command, { cwd: sourcePath("."), detached: true });
      if (stdin) child.stdin.write(stdin(input));
      let stderr = "";
      child.stderr.on("data", (text) => {
        stderr += text;
        if (!String(text).includes("token renewal")) return;
        again?.(child);
        setTimeout(sendToken, replyMs);
      });
      const [, killedBy] = await once(child, "exit").finally(() => server.close());
      const stored = new NvsFileSettings(image).get("app", "http_cred_0");
      assert.equal([killedBy, tokens.issued], [null, 1], stderr);
      assert.match(stored, ` refresh_token=${tokens.refreshToken} `, stderr);
    });
  }
}
