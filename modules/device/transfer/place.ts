import { invalidInput, quote } from "../../base/failure";
import type { Ports, RawSettings } from "../../base/ports";
import { AUDIT_FOLDER, VIRTUAL_AUDIT_FOLDER } from "../../files/temporary";

/** The bytes that one line of the console carries. Their base64 fits the longest line that a chip takes. */
export const PIECE_BYTES = 3072;

/** An app's own files may have names that no tool's could, so only what leads elsewhere is refused. */
const LEADS_ELSEWHERE = /(^|\/)\.{0,2}(\/|$)|\0/;

export interface Place extends Pick<Ports, "files" | "instance"> {
  readonly path: string;
}

export function checkStoredPath(path: unknown): string {
  if (typeof path === "string" && !LEADS_ELSEWHERE.test(path)) return path;
  throw invalidInput(`${quote(String(path))} is not a path in a device's storage.`);
}

/** Where a path of a board's storage is on this host. A virtual device keeps its audit log apart from its flash. */
export function placeOf({ files, auditFiles, instance }: Ports, given: unknown): Place {
  const path = given === "" ? given : checkStoredPath(given);
  if (!auditFiles || !`${path}/`.startsWith(`${AUDIT_FOLDER}/`)) return { files, instance, path };
  return { files: auditFiles, instance, path: VIRTUAL_AUDIT_FOLDER + path.slice(AUDIT_FOLDER.length) };
}

export function rawSettings({ settings }: Ports): RawSettings {
  if (settings.raw) return settings.raw;
  throw invalidInput("This device cannot list its keys.", "Use a board or a virtual device.");
}
