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

/** What the library's manifest gives an ESP32-C3, with half as many chunk bytes again: a 64-bit machine's arrays and headers are larger. */
export const ESP32_C3_CREATION = fixed(47_616, 4_032, 480);
