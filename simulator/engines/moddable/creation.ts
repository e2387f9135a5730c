/** A manifest's `creation` block: the memory of an XS machine. `heap` and `stack` count slots, `chunk` bytes. */
export interface Creation {
  readonly static: number;
  readonly chunk: { readonly initial: number; readonly incremental: number };
  readonly heap: { readonly initial: number; readonly incremental: number };
  readonly stack: number;
}

function fixed(chunkBytes: number, slots: number, stack: number): Creation {
  return { static: 0, chunk: { initial: chunkBytes, incremental: 0 }, heap: { initial: slots, incremental: 0 }, stack };
}

/** A stock ESP32 or ESP32-S3. */
export const ESP32_CREATION = fixed(78_848, 4_928, 512);

const CHIP_SLOT_BYTES = 16;
const C3 = { bytes: 94_208, slots: 2_304, stack: 384 };

/**
 * A stock ESP32-C3. There, chunks and slots grow towards each other in one block. The simulator ignores that
 * limit (`static`), so this divides the same bytes in advance.
 */
export const ESP32_C3_CREATION = fixed(C3.bytes - (C3.slots + C3.stack) * CHIP_SLOT_BYTES, C3.slots, C3.stack);
