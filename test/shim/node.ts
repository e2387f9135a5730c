// The process that runs one test file on Node.
import { runSuites } from "./suite";

// eslint-disable-next-line @typescript-eslint/no-require-imports
runSuites(() => require(process.argv[2])).then(() => {
  // One more turn lets an unhandled rejection of the last test surface. A server left open must not keep the process.
  setImmediate(() => process.stdout.write("", () => process.exit(0)));
});
