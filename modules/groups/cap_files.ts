import { invalidInput } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import type { Call } from "../call/call";
import { requireFile, scopePath } from "../files/path";
import type { Porthole } from "../porthole";
import { MODES } from "../read/modes";
import { defineTool } from "./define-tool";
import { HTTP_FIELDS, OFFSET } from "./fields";
import { listFiles, type ListInput, type StoredFile, visitFiles } from "./files/list";
import { readFile, type ReadInput } from "./files/read";
import { removeFile } from "./files/remove";
import { writeFile, type WriteInput } from "./files/write";

const TIMEOUT_MS = 60_000;
const OWNERS_PAGE = 16;
const PATH = deepFreeze({ type: "string", description: "Such as downloads/data.json." } as const);
const READS = deepFreeze({ readOnlyHint: true, openWorldHint: false });

/** The owner is asked only about a file that is there, under the path that it really has. */
function admitDeletion(input: { path: string }, { ports, oversight }: Porthole, call: Call): { path: string } {
  const path = scopePath(input.path);
  oversight.admitLocal(call, true, `/${path}`);
  requireFile(ports.files, path);
  return { path };
}

const LIST_FILES = defineTool<ListInput>({
  builtIn: true,
  name: "list_files",
  description: "List the files stored on the device, with their sizes.",
  permission: "autonomous",
  annotations: READS,
  input: {
    type: "object",
    properties: {
      path: { type: "string", description: "A folder; default all." },
      offset: { ...OFFSET, description: "The last next_offset." },
    },
  },
  timeoutMs: TIMEOUT_MS,
  run: listFiles,
});

const READ_FILE = defineTool<ReadInput>({
  builtIn: true,
  name: "read_file",
  description:
    "Read a stored text, HTML, JSON or CSV file of any size, as web_fetch does. If truncated, call again with offset = next_offset.",
  permission: "autonomous",
  annotations: READS,
  readsDocuments: true,
  input: {
    type: "object",
    properties: {
      path: PATH,
      mode: { type: "string", enum: MODES, description: "Default markdown. raw: the text as it is." },
      selector: { type: "string", description: "A CSS selector." },
      jq: { type: "string", description: "A jq filter." },
      find: { type: "string", description: "Words to look for." },
      offset: OFFSET,
      max_body_bytes: HTTP_FIELDS.max_body_bytes,
    },
    required: ["path"],
  },
  timeoutMs: TIMEOUT_MS,
  run: readFile,
});

const WRITE_FILE = defineTool<WriteInput>({
  builtIn: true,
  name: "write_file",
  description: "Store text in a file, replacing it unless append. No newline is added.",
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  input: {
    type: "object",
    properties: { path: PATH, content: { type: "string", as: "bytes" }, append: { type: "boolean" } },
    required: ["path", "content"],
  },
  timeoutMs: TIMEOUT_MS,
  run: writeFile,
});

const DELETE_FILE = defineTool<{ path: string }>({
  builtIn: true,
  name: "delete_file",
  description: "Delete one stored file, for good.",
  writes: true,
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  input: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
  timeoutMs: TIMEOUT_MS,
  admit: admitDeletion,
  run({ path }, { porthole }) {
    removeFile(porthole.ports.files, path);
    return { path };
  },
});

const TOOLS = Object.freeze([LIST_FILES, READ_FILE, WRITE_FILE, DELETE_FILE]);

export function registerFilesGroup(porthole: Porthole): void {
  porthole.registry.register("cap_files", TOOLS);
  porthole.commands.files = filesCommand(porthole);
}

/** The owner's console command. It removes one file, or lists a page of them. Neither limits nor `approve` apply. */
export function filesCommand({ ports }: Porthole): (request: Record<string, unknown>) => object {
  return (request) => {
    const { remove, offset = 0 } = request;
    const names = Object.keys(request).join();
    if (names === "remove" && typeof remove === "string") {
      const path = scopePath(remove);
      removeFile(ports.files, path);
      return { removed: path };
    }
    const first = Number(offset ?? NaN);
    if ((names && names !== "offset") || !Number.isSafeInteger(first) || first < 0) {
      throw invalidInput(
        'This command takes "remove", with a path, or "offset", with a number.',
        "Send neither to list.",
      );
    }
    const files: StoredFile[] = [];
    const add = (file: StoredFile): boolean => files.length < OWNERS_PAGE && !!files.push(file);
    return visitFiles(ports, "", first, add).then((isWhole) => {
      const more = !isWhole && { next_offset: first + files.length };
      return { files, free_bytes: ports.files.freeBytes() ?? null, truncated: !isWhole, ...more };
    });
  };
}
