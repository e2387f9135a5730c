// What Node and an XS process say to each other. Runs on both sides.
import { Failure, messageOf, toResult, type FailureResult } from "../../../modules/base/failure";

const LINE_FEED = 10;

/** A line of JSON, then the raw bytes of the last value if that is a `Uint8Array`. */
export function encode(values: readonly unknown[]): Uint8Array {
  const last = values[values.length - 1];
  const bytes = last instanceof Uint8Array ? last : undefined;
  const head = new TextEncoder().encode(
    `${JSON.stringify(bytes ? [true, ...values.slice(0, -1)] : [false, ...values])}\n`,
  );
  const message = new Uint8Array(head.length + (bytes?.length ?? 0));
  message.set(head);
  if (bytes) message.set(bytes, head.length);
  return message;
}

export function decode(message: Uint8Array): unknown[] {
  const end = message.indexOf(LINE_FEED);
  const [hasBytes, ...values] = JSON.parse(new TextDecoder().decode(message.subarray(0, end))) as unknown[];
  if (hasBytes) values.push(message.subarray(end + 1));
  // JSON wrote `undefined` as null.
  return values.map((value) => value ?? undefined);
}

export type PackedError = FailureResult | string;

export function packError(error: unknown): PackedError {
  return error instanceof Failure ? toResult(error) : messageOf(error);
}

export function unpackError(packed: PackedError): Error {
  if (typeof packed === "string") return new Error(packed);
  return new Failure(packed.code, packed.error, packed.hint, packed.retryable);
}
