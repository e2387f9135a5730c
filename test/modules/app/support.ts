import * as assert from "uvu/assert";
import { Failure } from "../../../modules/index";
import { bytesOf, concatAll } from "../../support/bytes";
import { fakeDevice } from "../../support/fake-device";

export const URL = "http://a.test/";
export const EVENTS_HEAD = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\n\r\n";

/** A fake device with `run` for any promise, and `fetch` and `failure` that run the clock. */
export function appDevice(options?) {
  const device = fakeDevice(options);
  const run = (promise) => device.clock.run(promise);
  return Object.assign(device, {
    run,
    fetch: (init?, url = URL) => run(device.porthole.fetch(url, init)),
    async failure(promise) {
      const error = await run(promise).then(
        () => undefined,
        (thrown) => thrown,
      );
      assert.instance(error, Failure, `expected a Failure, not ${error}`);
      return error;
    },
    async assertSettled() {
      await device.clock.advance(1);
      device.assertReleased();
    },
  });
}

/** Serves an event stream that ends with the connection, `size` bytes at a time. */
export const streaming =
  (stream, size = Infinity) =>
  (_request, peer) => {
    const bytes = bytesOf(stream);
    peer.send(EVENTS_HEAD);
    for (let at = 0; at < bytes.length; at += size) peer.send(bytes.subarray(at, at + size));
    peer.end();
  };

export async function listOf(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export const bodyOf = async (response) => concatAll(await listOf(response.body));
