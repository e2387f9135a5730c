// `porthole`, for the tests that need several of it, or a dead one. It waits for the word to start, and may die at a step.
import fs from "node:fs";
import { main } from "../../../cli/cli";

process.once("message", async ({ args, diesAt }) => {
  if (diesAt) fs[diesAt] = () => process.kill(process.pid, "SIGKILL");
  process.exit(await main(args, process));
});
process.send("ready");
