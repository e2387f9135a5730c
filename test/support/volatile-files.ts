import { concatAll } from "./bytes";
import { FakeFiles } from "./fake-files";

/** Flash that promises a file's bytes only once they are flushed. Closing a file promises nothing. */
export class VolatileFiles extends FakeFiles {
  create(path) {
    const writer = super.create(path);
    const node = Object.assign(this.nodes.get(path), { durable: 0 });
    return { ...writer, flush: () => void (node.durable = node.size) };
  }

  /** What the next boot finds, if `share` of each file's unflushed bytes had reached the flash. */
  afterPowerCut(share) {
    const found = new VolatileFiles(this.capacity);
    for (const path of this.paths()) {
      const { pieces, size, durable = size } = this.nodes.get(path);
      if (!pieces) found.makeFolder(path);
      else found.put(path, concatAll(pieces).subarray(0, durable + Math.floor((size - durable) * share)));
    }
    return found;
  }
}
