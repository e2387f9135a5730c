import { Failure, quote } from "porthole/base/failure";

/** What NVS takes, less the characters that a file name cannot hold. */
const NAME = /^[\w-]{1,15}$/;
const MAX_VALUE_BYTES = 3999;

/** Makes the desktop refuse what the chip would. */
export function checkNvsLimits(namespace: string, key: string, value = ""): void {
  for (const name of [namespace, key]) {
    if (!NAME.test(name)) throw settingsFailure(`${quote(name)} is not a name of 1 to 15 letters, digits, _ or -`);
  }
  if (ArrayBuffer.fromString(value).byteLength > MAX_VALUE_BYTES) {
    throw settingsFailure(`the value of ${key} is longer than ${MAX_VALUE_BYTES} bytes`);
  }
}

export function settingsFailure(cause: string): Failure {
  return new Failure("StorageFailed", `The device's settings failed: ${cause}.`, "Tell the device's owner.");
}
