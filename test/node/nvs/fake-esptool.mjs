// Stands in for esptool: the "port" is a file that holds the flash. Each version takes only its own spelling.
import fs from "node:fs";

const { FAKE_VERSION: version, FAKE_FAILS: failing } = process.env;
const args = process.argv.slice(2);
const spelt = (word) => (version.startsWith("4") ? word.replace("-", "_") : word);

function fail(message) {
  console.error(`\x1b[1;31m\nA fatal error occurred: ${message}\x1b[0m`);
  process.exit(2);
}

if (args[0] === "version") {
  console.log(`esptool v${version}\n${version}`);
  process.exit(0);
}

const options = {};
while (args[0].startsWith("--")) options[args.shift()] = args.shift();
const { "--port": port, "--after": after = spelt("hard-reset") } = options;
const [operation, offset, ...rest] = args;
if (!fs.existsSync(port)) fail(`Could not open ${port}`);
if (![spelt("no-reset"), spelt("hard-reset")].includes(after)) fail(`invalid choice: ${after}`);
fs.appendFileSync(`${port}.log`, `${JSON.stringify({ operation, after, args: process.argv.slice(2) })}\n`);
if (operation === failing) fail("The chip stopped responding.");

const flash = fs.readFileSync(port);
if (operation === spelt("read-flash")) {
  fs.writeFileSync(rest[1], flash.subarray(Number(offset), Number(offset) + Number(rest[0])));
} else if (operation === spelt("write-flash")) {
  fs.readFileSync(rest[0]).copy(flash, Number(offset));
  fs.writeFileSync(port, flash);
} else if (operation !== spelt("read-mac")) {
  fail(`invalid choice: ${operation}`);
}
