import { Failure, invalidInput } from "../../base/failure";
import { JsonBytes } from "../../base/json/values";
import { challengeHint } from "../../net/http/challenge";
import { isPassingStatus, type ResponseHead } from "../../net/http/response-head";

export const MAX_ACCEPTED = 16;
const MAX_LIST_BYTES = 512;
const LIST = /^\[[^]*\]$/;

/** Nothing is coerced here: a wrong guess would turn a failure into a result. */
export function readAccepted(given: unknown, name: string): number[] {
  const text = given instanceof JsonBytes && given.buffer.length <= MAX_LIST_BYTES ? given.buffer.text() : "";
  const value = LIST.test(text)
    ? text
        .slice(1, -1)
        .split(",", MAX_ACCEPTED + 1)
        .map(Number)
    : [];
  const isStatus = (item: unknown, index: number, all: unknown[]): boolean =>
    Number.isInteger(item) && (item as number) >= 200 && (item as number) <= 599 && all.indexOf(item) === index;
  if (value.length > 0 && value.length <= MAX_ACCEPTED && value.every(isStatus)) return value;
  throw invalidInput(`"${name}" must be an array of 1 to ${MAX_ACCEPTED} different integers from 200 to 599.`);
}

/** `accepted` is 2xx unless given. */
export function isAccepted(status: number, accepted?: readonly number[]): boolean {
  return accepted ? accepted.includes(status) : status < 300;
}

export function statusRefusal({ status, needed }: ResponseHead): Failure {
  const retryable = isPassingStatus(status);
  const advice = `${retryable ? "Try again later" : "Check the request"}, or list ${status} in response.accept to read the reply.`;
  const hint = challengeHint(needed["www-authenticate"]) ?? advice;
  return new Failure("StatusNotAccepted", `The server answered with status ${status}.`, hint, retryable);
}

export function checkStatus(head: ResponseHead, accepted?: readonly number[]): void {
  if (!isAccepted(head.status, accepted)) throw statusRefusal(head);
}
