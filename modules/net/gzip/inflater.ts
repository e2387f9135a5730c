// The `inflate` port of every host, on core/gzip.
import { native } from "../../base/core/native";
import { CoreStage, STEP_OWN, type StepFunction } from "../../base/core/stage";
import { Failure } from "../../base/failure";
import { noMemory } from "../../base/memory/budget";
import type { Coding, HostMemory } from "../../base/ports";

type Blocks = Pick<HostMemory, "allocate" | "free">;
type GzipStep = (...values: [...Parameters<StepFunction>, window: Uint8Array[], isDeflate: boolean]) => number;

const gzipBlockBytes = native<() => number>("core_gzipBlockBytes");
const gzipStep = native<GzipStep>("core_gzipStep");

const PIECE_BYTES = 4096;
const WINDOW_PIECES = 8;
const NEEDS_PIECE = STEP_OWN;
/** What the statuses after it mean. */
const FAULTS = Object.freeze(["is corrupt", "has no valid header", "is cut short", "goes on after its end"]);

function allocate(memory: Blocks, bytes: number): Uint8Array {
  const block = memory.allocate(bytes);
  if (!block) throw noMemory("gzip");
  return block;
}

/** Decodes one body. Its blocks are the host's own, since the call's lease has been charged for them all. */
export class Inflater extends CoreStage {
  private readonly window: Uint8Array[];
  private isClosed = false;

  constructor(
    coding: Coding,
    private readonly memory: Blocks,
  ) {
    const window: Uint8Array[] = [];
    super(allocate(memory, gzipBlockBytes()), (block, input, isEnded, fuel) =>
      gzipStep(block, input, isEnded, fuel, window, coding === "deflate"),
    );
    this.window = window;
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const block of [this.block, ...this.window]) this.memory.free(block);
  }

  protected override serve(status: number): undefined {
    if (status === NEEDS_PIECE) return void this.takeWindow();
    const message = `The server sent a gzip body that ${FAULTS[status - NEEDS_PIECE - 1]}.`;
    throw new Failure("RequestFailed", message, "Try again, or use another source.");
  }

  /** All at once, since a page takes what the system has left, and a later piece would find none. */
  private takeWindow(): void {
    while (this.window.length < WINDOW_PIECES) this.window.push(allocate(this.memory, PIECE_BYTES));
  }
}
