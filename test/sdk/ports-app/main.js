// An app of a user's own that makes its ports itself, and has no console.
import { createPorts } from "porthole/moddable/host";

const { settings, files } = createPorts({ filesRoot: "mine" });
trace(`${settings.get("app", "http_allowlist")} ${files.stat("note.txt")?.size}\n`);
