import { Failure } from "../../capability/failure";
import { invalidInput } from "../../capability/schema";
import { isPassingStatus } from "../../http/response-head";

export const MAX_ACCEPTED = 16;

/** Nothing is coerced here: a wrong guess would turn a failure into a result. */
export function readAccepted(value: unknown, name: string): number[] {
  const isStatus = (item: unknown, index: number, all: unknown[]): boolean =>
    Number.isInteger(item) && (item as number) >= 200 && (item as number) <= 599 && all.indexOf(item) === index;
  if (Array.isArray(value) && value.length > 0 && value.length <= MAX_ACCEPTED && value.every(isStatus)) return value;
  throw invalidInput(`"${name}" must be an array of 1 to ${MAX_ACCEPTED} different integers from 200 to 599.`);
}

/** Throws `StatusNotAccepted` for a status outside `accepted`, which is 2xx unless given. */
export function checkStatus(status: number, accepted?: readonly number[]): void {
  if (accepted ? accepted.includes(status) : status < 300) return;
  const retryable = isPassingStatus(status);
  const hint = `${retryable ? "Try again later" : "Check the request"}, or list ${status} in response.accept to read the reply.`;
  throw new Failure("StatusNotAccepted", `The server answered with status ${status}.`, hint, retryable);
}
