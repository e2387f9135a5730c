#!/usr/bin/env node
import { main } from "./cli";

const { stdin, stdout, stderr, env } = process;

// A reader such as `head` may leave early. The command still ends in order, as it may have something to store.
let statusWithoutReader: number | undefined;
stdout.on("error", (error: NodeJS.ErrnoException) => (statusWithoutReader ??= error.code === "EPIPE" ? 0 : 1));
stderr.on("error", () => {});

void main(process.argv.slice(2), { stdin, stdout, stderr, env }).then((status) => {
  // Exits outright, because a DNS lookup that a call gave up on cannot be cancelled.
  stdout.write("", () => stderr.write("", () => process.exit(statusWithoutReader ?? status)));
});
