import { test } from "uvu";
import * as assert from "uvu/assert";
import { Line } from "../../../hosts/moddable/device/line";
import { FakeTime } from "./fakes";

function open(input = "") {
  const time = new FakeTime();
  const state = {
    unread: Buffer.from(input),
    written: [] as number[],
    reads: 0,
    fifo: 128,
    room: 60_000,
    got: [] as string[],
  };
  const wire = {
    read(into: Uint8Array) {
      state.reads++;
      const count = state.unread.copy(into);
      state.unread = state.unread.subarray(count);
      return count;
    },
    write(bytes: Uint8Array) {
      state.written.push(...bytes.subarray(0, state.fifo));
      return Math.min(bytes.length, state.fifo);
    },
  };
  const quiets: boolean[] = [];
  const hasRoom = (lineBytes: number, quiet: boolean) => (quiets.push(quiet), lineBytes <= state.room);
  const receive = (bytes: Uint8Array) => state.got.push(Buffer.from(bytes).toString());
  const line = new Line(wire, time.startTimer, hasRoom, {
    receive,
    receiveFrame: () => assert.unreachable("There was no frame."),
  });
  return { line, time, state, quiets };
}

test("text goes out whole through a small FIFO, and its writer waits for that", async () => {
  const { line, time, state } = open();
  let done = false;
  void line.write("é".repeat(200)).then(() => (done = true));
  await time.advance(20);
  assert.is(done, false);
  await time.advance(10);
  assert.equal([done, Buffer.from(state.written).toString()], [true, "é".repeat(200)]);
});

test("input arrives in order, never more than one line at a time", async () => {
  const { time, state } = open(`one\ntwo\r${"x".repeat(300)}\n`);
  await time.advance(100);
  assert.equal(state.got, ["one\n", "two\r", "x".repeat(248), `${"x".repeat(52)}\n`]);
});

test("a line that nobody uses is polled five times a second, and quickly again once input comes", async () => {
  const { time, state } = open();
  await time.advance(10_000);
  state.reads = 0;
  await time.advance(10_000);
  assert.is(state.reads, 50);
  state.unread = Buffer.from(`${"x".repeat(2559)}\n`);
  await time.advance(300);
  assert.is(state.got.join("").length, 2560);
});

test("a long line waits in the wire until the heap has room, and a short one does not", async () => {
  const input = `short\n${"x".repeat(5000)}\n`;
  const { time, state } = open(input);
  state.room = 300;
  await time.advance(5000);
  assert.is(state.got[0], "short\n");
  assert.ok(state.unread.length > 4000);
  state.room = 5001;
  await time.advance(1000);
  assert.is(state.got.join(""), input);
});

test("the wire counts as quiet once input has waited with nothing written", async () => {
  const { line, time, state, quiets } = open("waits");
  state.room = 0;
  await time.advance(210);
  await line.write("reply");
  await time.advance(400);
  assert.equal(quiets, [false, true, false, true]);
});

test("input waits for output, which is given up when nobody reads it", async () => {
  const { line, time, state } = open("next\n");
  state.fifo = 0;
  const outcome = line.write("reply").catch((error) => error.message);
  await time.advance(4000);
  assert.equal(state.got, []);
  await time.advance(1100);
  assert.equal([await outcome, state.got], ["Nothing reads the console.", ["next\n"]]);
});

test.run();
