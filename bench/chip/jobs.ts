import { readShared } from "../../test/support/engine";
import { jsonBody } from "../exchanges";
import { KB, Skipped } from "../figure";
import type { Job } from "./session";

const JSON_TYPE = "application/json";

export function shared(path: string): Uint8Array {
  const document = readShared(path);
  if (!document) throw new Skipped(`there is no ../shared/data/${path}`);
  return document;
}

export function bodyJob(bytes: number, input = {}): Job {
  const body = jsonBody(bytes);
  return { tool: "http_request", input, type: JSON_TYPE, body, expected: { body } };
}

export function saveJob(bytes: number, input = {}): Job {
  const [type, body] = ["application/octet-stream", new Uint8Array(bytes)];
  return {
    tool: "http_request",
    input: { save_path: "saved", ...input },
    type,
    body,
    expected: { saved_bytes: bytes },
  };
}

/** The body is read to its end, and little of it is kept. */
export function skipJob(bytes: number, input = {}): Job {
  return { ...bodyJob(bytes), input: { offset: bytes - 2, ...input }, expected: { body: '"}' } };
}

export function readerJob(input: object, type: string, body: Job["body"], expected = {}): Job {
  return { tool: "web_fetch", input, type, body, expected: { status: 200, truncated: false, ...expected } };
}

export const jsonJob = (input: object, body: Job["body"], expected = {}): Job =>
  readerJob(input, JSON_TYPE, body, expected);

/** With an offset past its end, the whole text is made and none is kept, so the cap never stops the reader. */
export const pageJob = (input: object, body: Job["body"]): Job =>
  readerJob({ ...input, offset: 2 ** 31 - 1 }, "text/html; charset=utf-8", body);

/** `make(0)`, `make(1)` and on, until they come to `bytes`. */
export function repeated(bytes: number, make: (at: number) => string): string[] {
  const pieces: string[] = [];
  for (let length = 0; length < bytes; length += pieces[pieces.length - 1].length) pieces.push(make(pieces.length));
  return pieces;
}

/** The states of a home hub, of which three are locks. */
export function hubList(bytes = 300 * KB): string {
  const changed = "2026-03-04T10:15:00.123456+00:00";
  const state = (at: number): object => ({
    entity_id: `${at < 3 ? "lock" : "sensor"}.room_${at}`,
    state: String(at % 40),
    attributes: {
      state_class: "measurement",
      unit_of_measurement: "°C",
      device_class: "temperature",
      friendly_name: `Room ${at}`,
    },
    last_changed: changed,
    last_updated: changed,
    context: { id: `01JNGF3V8Q${String(at).padStart(16, "0")}`, parent_id: null, user_id: null },
  });
  return `[${repeated(bytes, (at) => JSON.stringify(state(at))).join()}]`;
}
