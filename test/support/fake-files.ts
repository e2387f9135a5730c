import { Failure } from "../../modules/base/failure";
import { bytesOf, concatAll } from "./bytes";

const FOLDER = "folder";

function parentOf(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The files port in memory. `nodes` maps a path to a file's pieces, or to `FOLDER`. */
export class FakeFiles {
  nodes = new Map();
  openHandles = 0;
  /** False makes it a host that cannot tell its free space. */
  knowsFreeBytes = true;

  constructor(public capacity = Infinity) {}

  /** Sets a file up, with its folders. */
  put(path, data) {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) this.nodes.set(folder, FOLDER);
    this.nodes.set(path, { pieces: [bytesOf(data)], size: bytesOf(data).length });
  }

  bytes(path) {
    const node = this.nodes.get(path);
    return node && concatAll(node.pieces);
  }

  paths() {
    return [...this.nodes.keys()].sort();
  }

  stat(path) {
    const node = path ? this.nodes.get(path) : FOLDER;
    return node && { size: node === FOLDER ? 0 : node.size, isFolder: node === FOLDER };
  }

  create(path) {
    const node = { pieces: [], size: 0 };
    this.place(path, node);
    return this.handle({
      write: (bytes) => {
        if (bytes.length > this.free()) throw new Failure("NoSpace", "The flash is full.", "Free some space.");
        node.pieces.push(bytes.slice());
        node.size += bytes.length;
      },
      flush() {},
    });
  }

  open(path) {
    if (this.stat(path)?.isFolder !== false) throw new Error("no such file");
    let left = this.bytes(path);
    return this.handle({
      read(into) {
        const piece = left.subarray(0, into.length);
        into.set(piece);
        left = left.subarray(piece.length);
        return piece.length;
      },
    });
  }

  makeFolder(path) {
    this.place(path, FOLDER);
  }

  rename(from, to) {
    if (!this.nodes.has(from)) throw new Error("no such file");
    this.place(to, this.nodes.get(from));
    for (const path of this.paths()) {
      if (path.startsWith(`${from}/`)) this.nodes.set(to + path.slice(from.length), this.nodes.get(path));
      if (`${path}/`.startsWith(`${from}/`)) this.nodes.delete(path);
    }
  }

  remove(path) {
    if (this.list(path).length) throw new Error("the folder is not empty");
    this.nodes.delete(path);
  }

  list(folder) {
    return this.paths()
      .filter((path) => parentOf(path) === folder)
      .map((path) => path.slice(path.lastIndexOf("/") + 1));
  }

  freeBytes() {
    return this.knowsFreeBytes && this.capacity < Infinity ? this.free() : undefined;
  }

  free() {
    return [...this.nodes.values()].reduce((free, node) => free - (node.size ?? 0), this.capacity);
  }

  place(path, node) {
    if (!this.stat(parentOf(path))?.isFolder) throw new Error("no such folder");
    if (this.stat(path)?.isFolder) throw new Error("a folder is in the way");
    this.nodes.set(path, node);
  }

  handle(methods) {
    let open = true;
    this.openHandles++;
    const close = () => {
      if (open) this.openHandles--;
      open = false;
    };
    return { ...methods, close };
  }
}
