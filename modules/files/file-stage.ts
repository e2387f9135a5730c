import type { FileReader } from "../base/ports";
import type { Fuel, Need, Pipe, Stage } from "../base/stage";

/** A file as the source of a pump. It is read into `block`. */
export class FileStage implements Stage {
  constructor(
    private readonly file: FileReader,
    private readonly block: Uint8Array,
  ) {}

  step(_: Pipe, output: Pipe, fuel: Fuel): Need {
    const count = this.file.read(this.block);
    if (!count) return "done";
    fuel.left -= count;
    output.bytes = this.block.subarray(0, count);
    return "room";
  }

  close(): void {
    this.file.close();
  }
}
