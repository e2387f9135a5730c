// Whatever the outside sends, the XS heap grows by no more than the share that the work was admitted with.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { auditCommand, useAuditLog } from "../../../modules/audit/log";
import { shareOf, SHARES, STACK_SLOTS } from "../../../modules/base/memory/shares";
import { Console } from "../../../modules/console/console";
import { credentialsCommand } from "../../../modules/credentials/command";
import { useCredentials } from "../../../modules/credentials/credentials";
import { filesCommand, registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { defineTool, Porthole, registerHttpRequestGroup } from "../../../modules/index";
import { limitsCommand, useLimits } from "../../../modules/limits/limits";
import * as providers from "../../../modules/providers/index";
import { bytesOf, reply } from "../../support/bytes";
import { heapWatch, skipped } from "../../support/engine";
import { commandCases, HOST, INPUT_LIMITS, STORED_FILE, streamCases, toolCases } from "../../support/extremes";
import { leanHost } from "../../support/lean-host";

const PAGE = "<!doctype html><title>T</title><ul><li><p>Words, <a href=/x>more</a></ul><table><tr><td>a<td>b</table>";
const DOCUMENT = '[{"a":1,"b":{"c":"item"}},{"a":2}]';
/** The largest input that is accepted is found to within a 64th of the limit. */
const HALVINGS = 6;
/**
 * What xsnap adds to a chip's figures: the fake ports, arrays and frames of twice the
 * size, and six bytes for a character of four.
 */
const XSNAP = { slots: 500, bytes: 6144, fourByteFactor: 1.5 };
const STEP = { slots: 256, bytes: 2048 };

/** A device with every part in use. */
class Subject {
  /** What work has taken more than its share. */
  readonly faults = [];
  /** The first share that the heap was asked for. */
  private asked = {};

  constructor() {
    const ports = {
      sha256: () => ({ update() {}, finish: () => new Uint8Array(32) }),
      slotRoom: (slots) => ((this.asked.slots ??= slots), slots),
      heapRoom: (bytes) => ((this.asked.bytes ??= bytes), bytes),
    };
    this.host = leanHost((start) => this.answer(start), { limits: INPUT_LIMITS, ports });
    const porthole = (this.porthole = new Porthole({ ports: this.host.ports }));
    registerHttpRequestGroup(porthole);
    registerNetworkGroup(porthole);
    registerWebFetchGroup(porthole);
    registerFilesGroup(porthole);
    const limits = useLimits(porthole);
    this.credentials = useCredentials(porthole);
    this.layer = porthole.policy.device.child("agent", { allowed: ["*.example.test"] });
    this.commands = {
      credentials: credentialsCommand(this.credentials),
      files: filesCommand(porthole),
      limits: limitsCommand(limits),
      audit: auditCommand(porthole, useAuditLog(porthole)),
    };
    this.resetLists();
    limits.set("calls=1000000 writes=1000000");
  }

  resetLists() {
    const { policy } = this.porthole;
    policy.setAllowlist("*.example.test");
    policy.setAppHosts("");
    policy.setBlocklist("");
  }

  /** `prepare` gives the work, which gives true if its input was accepted. */
  run(prepare) {
    this.asked = {};
    return this.host.clock.run(prepare()());
  }

  /** Runs the same work again, and holds it to what admission asked the heap for the last time. */
  async watch(label, prepare, share = { ...SHARES.command, ...this.asked }) {
    const work = prepare();
    const slots = share.slots + XSNAP.slots;
    const bytes = (share.bytes + XSNAP.bytes) * (label.includes("four-byte") ? XSNAP.fourByteFactor : 1);
    let below;
    function start() {
      heapWatch.start(0, 0, 0, 0);
      below = heapWatch.stop().stack;
      heapWatch.start(slots, bytes, STEP.slots, STEP.bytes);
    }
    await this.host.clock.run(Promise.resolve().then(start).then(work));
    const peak = heapWatch.stop();
    peak.stack -= below;
    for (const [part, most] of Object.entries({ slots, bytes, stack: STACK_SLOTS.reader })) {
      if (peak[part] > most) this.faults.push(`${label}: ${peak[part]} ${part}, over ${most}`);
    }
  }

  /** Watches the largest input that a device takes and, if that is refused, the largest that is not. False if even the least is. */
  async watchExtreme({ label, make, grows }, prepareFor) {
    const at = (share) => () => prepareFor(make(share));
    if (!(await this.run(at(0)))) return false;
    const isAccepted = !grows || (await this.run(at(1)));
    await this.watch(label, at(1));
    if (isAccepted) return true;
    let accepted = 0;
    for (let step = 1; step <= HALVINGS; step++) if (await this.run(at(accepted + 2 ** -step))) accepted += 2 ** -step;
    await this.run(at(accepted));
    await this.watch(`${label}, at ${accepted} of the limit`, at(accepted));
    return true;
  }

  prepareCall(tool, input) {
    const { registry, ports } = this.porthole;
    const isJson = input.jq || input.mode === "outline";
    const page = reply(isJson ? DOCUMENT : PAGE, { "Content-Type": isJson ? "application/json" : "text/html" });
    const text = JSON.stringify(input);
    ports.files.create(STORED_FILE).write(bytesOf(isJson ? DOCUMENT : PAGE));
    this.answer = () => page;
    return () => {
      const result = registry.callJson(tool, text, { layer: this.layer });
      return result.value.then(async ({ error }) => {
        for await (const block of result) assert.ok(block.length);
        return !error;
      });
    };
  }

  /** Gives the fields for which no input was accepted, and which so have not been tested. */
  async watchTools(tools) {
    const cases = toolCases(tools);
    const untested = new Set(cases.map(({ tool, field }) => `${tool}.${field}`));
    for (const it of cases) {
      if (await this.watchExtreme(it, (input) => this.prepareCall(it.tool, input)))
        untested.delete(`${it.tool}.${it.field}`);
    }
    return [...untested];
  }
}

const TESTS = {
  async "every field of every tool stays within its call's share"() {
    const subject = new Subject();
    const untested = await subject.watchTools(subject.porthole.registry.tools());
    assert.equal(untested, [], `Give these a form in test/support/extremes.ts: ${untested}`);
    return subject;
  },

  async "a request for a token stays within its share, with the longest tokens"() {
    const subject = new Subject();
    const start = "host=b.example.test oauth=https://b.example.test/token client_id=c refresh_token=";
    const refresh = (character) => character.repeat(3999 - start.length - " secret=abcdefghijkl".length);
    subject.credentials.add(`${start}${refresh("+")} secret=abcdefghijkl`);
    const granted = reply(JSON.stringify({ access_token: "a".repeat(4096), refresh_token: refresh("/") }));
    const page = reply("ok");
    const call = () => {
      // The call that wants the token has started, and is waiting for it.
      subject.answer = (start) => (start.includes("/token") ? granted : page);
      return subject.porthole.registry.call("http_request", { url: "https://b.example.test/" });
    };
    const { request, token } = SHARES;
    let result;
    await subject.watch("a renewal", () => async () => (result = await call()), {
      slots: request.slots + token.slots,
      bytes: request.bytes + token.bytes,
    });
    assert.is(result.body, "ok", result.error);
    return subject;
  },

  async "the filter of a response stays within its share, however long or deep it is"() {
    const subject = new Subject();
    subject.answer = () => reply(DOCUMENT, { "Content-Type": "application/json" });
    for (const jq of [
      ".[0] | {a, text: .b.c[:500]}",
      'map(select(.a > 1) | "\\(.a)" | test("2")) | group_by(.) | tojson',
      `${"[".repeat(20)}.[0].a${"]".repeat(20)}`,
      `[${Array(60).fill(".[0].a").join(",")}] | add`,
    ]) {
      const response = await subject.host.clock.run(subject.porthole.fetch(`https://${HOST}/`));
      await subject.host.clock.advance(1);
      await subject.watch(jq, () => () => response.json({ jq }), SHARES.filter);
    }
    return subject;
  },

  async "every provider's stream stays within the share of a call that reads a document"() {
    const subject = new Subject();
    const { porthole } = subject;
    for (const [name, provider] of Object.entries(providers).filter(([, it]) => it.dialect)) {
      const history = new providers.History(porthole, provider);
      history.begin("Go on.");
      for (const { label, stream, said, calls } of streamCases(name)) {
        const wire = reply(stream, { "Content-Type": "text/event-stream" });
        subject.answer = () => wire;
        async function ask() {
          let length = 0;
          const response = await porthole.fetch(`https://${HOST}/`, { method: "POST", body: history.request({}) });
          const answer = await provider.read(response, (text) => (length += text.length));
          answer.close();
          assert.equal([length, answer.calls.length], [said, calls], label);
        }
        await subject.watch(label, () => ask, shareOf(true, Infinity));
      }
    }
    return subject;
  },

  async "every console command stays within a command's share"() {
    const subject = new Subject();
    let onText;
    const console = new Console({ porthole: subject.porthole, commands: subject.commands, write: (it) => onText(it) });
    function prepareLine(members) {
      const line = bytesOf(`${JSON.stringify(members)}\n`);
      return () =>
        new Promise((resolve) => {
          let opening;
          onText = (text) =>
            void ((opening ??= text), text.endsWith("\n") && resolve(!opening.includes('"error"') && opening));
          console.receive(line);
        });
    }
    let help = "";
    onText = (text) => void (help += text);
    console.receive(bytesOf('{"command":"help"}\n'));
    await console.written;
    const { commands } = JSON.parse(help).result;
    for (const it of commandCases(commands)) {
      // Each command meets the same lists, whatever the one before has stored.
      subject.resetLists();
      await subject.watchExtreme(it, prepareLine);
    }
    return subject;
  },
};

/** Each holds its input in the heap for an instant, and has let go of it by the time that the call ends. */
const PLANTED = {
  bytes: ({ text }) => [text + 1, text + 2, text + 3, text + 4, text + 5].length,
  slots: ({ text }) => Array.from(text.slice(0, 1000), (character) => ({ character })).length,
  stack({ text }) {
    const countFrom = (at) => (at < Math.min(text.length, 60) ? 1 + countFrom(at + 1) : 0);
    return countFrom(0);
  },
};

if (heapWatch) {
  for (const [title, run] of Object.entries(TESTS)) {
    test(title, async () => {
      const { faults } = await run();
      assert.is(faults.length, 0, faults.join("\n"));
    });
  }

  test("a new field that takes too much of the heap or the stack is found unasked, however short the peak", async () => {
    for (const [part, run] of Object.entries(PLANTED)) {
      const subject = new Subject();
      const input = { type: "object", properties: { text: { type: "string" } } } as const;
      subject.porthole.addTool(defineTool({ name: "planted", description: "Has a fault.", input, run }));
      await subject.watchTools(subject.porthole.registry.tools().filter((it) => it.name === "planted"));
      const found = subject.faults.join("\n");
      assert.match(found, new RegExp(`planted text: long, in ASCII: \\d+ ${part}`));
      assert.not.match(found, "text: short");
    }
  });
} else {
  skipped("the peak of the heap", "only xsnap can watch it");
}

test.run();
