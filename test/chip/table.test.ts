// Filters on CSV, on the chip's own heaps.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { BOARDS } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { measured } from "./rig/figures";
import { http, serve, trusting } from "./rig/servers";

const AMOUNTS = Array.from({ length: 3000 }, (_, row) => ((row * 37) % 1000) / 4);
const TABLE = `\ufeffid,date,payee,amount\r\n${AMOUNTS.map((amount, row) => `${row},2025-03-14,"Café, no. ${row % 9}",${amount.toFixed(2)}\r\n`).join("")}`;
const SUMS = [
  "map(.amount | tonumber) | add",
  "[.[].amount | tonumber] | add",
  "reduce .[] as $row (0; . + ($row.amount | tonumber))",
  'group_by(.payee) | map(map(.amount | select(. != "") | tonumber) | add) | add',
];

test.after.each(switchOffAll);

test("a column of 3,000 rows is summed in one call", async () => {
  const device = await boot({ board: BOARDS[0], flash: await provision(...trusting()) });
  serve(device, () => reply(TABLE, { "Content-Type": "text/csv" }));
  const sum = AMOUNTS.reduce((total, amount) => total + amount);
  for (const jq of SUMS) {
    const { body, hint, error } = await measured(jq, device, "web_fetch", { url: http(), jq });
    assert.equal([body, hint, error], [sum, undefined, undefined], jq);
  }
  const hint = /no column "Amount"\. Its columns are "id", "date", "payee", "amount"\./;
  assertHas(await device.call("web_fetch", { url: http(), jq: ".[0].Amount" }), { body: null, hint });
});

test.run();
