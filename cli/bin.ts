#!/usr/bin/env node
import { main } from "./cli";

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

const { stdin, stdout, stderr, env } = process;
void main(process.argv.slice(2), { stdin, stdout, stderr, env }).then((status) => {
  // Exits outright, because a DNS lookup that a call gave up on cannot be cancelled.
  stdout.write("", () => stderr.write("", () => process.exit(status)));
});
