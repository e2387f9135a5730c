import { invalidInput, messageOf } from "../base/failure";
import type { Files } from "../base/ports";
import type { Station } from "./station";

export function requireNoArguments(request: Record<string, unknown>): void {
  if (Object.keys(request).length > 0) throw invalidInput("This command takes no arguments.", "Send help.");
}

/** For a command that cannot be undone. `loss` says what it takes. */
export function requireConfirmation({ confirm, ...others }: Record<string, unknown>, name: string, loss: string): void {
  if (confirm === true && Object.keys(others).length === 0) return;
  throw invalidInput(loss, `To go ahead, send {"command": "${name}", "confirm": true}.`);
}

/** Shows the Wi-Fi state or, given `ssid`, stores a network and moves to it. The password is never shown. */
export function wifiCommand(request: Record<string, unknown>, station: Station): object {
  if (Object.keys(request).length > 0) {
    const { ssid, password = "", ...others } = request;
    if (typeof ssid !== "string" || typeof password !== "string" || Object.keys(others).length > 0) {
      throw invalidInput('This command takes "ssid" and "password", as text.', "Send neither to see the state.");
    }
    station.configure(ssid, password);
  }
  return station.status();
}

export function storageStatus(files: Files): { ready: boolean; free_bytes?: number | null; problem?: string } {
  try {
    files.stat("");
    return { ready: true, free_bytes: files.freeBytes() ?? null };
  } catch (error) {
    return { ready: false, problem: messageOf(error) };
  }
}

/** Formats damaged storage, and shows its state afterwards. */
export function formatCommand(request: Record<string, unknown>, files: Files): object {
  requireConfirmation(request, "format", "Formatting removes every file, history and audit entry for good.");
  files.format?.();
  return storageStatus(files);
}
