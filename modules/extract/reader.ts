/** Turns a document into an answer as it streams past, in memory that does not grow with the document. */
export interface Reader {
  /**
   * Takes the next piece: well-formed text of a few KB at most, split anywhere between characters.
   * Returns false once the answer is known or the output is full. Throws `ExtractionFailed`.
   */
  push(text: string): boolean;
  /** The document is complete. Not called once `push` has returned false. */
  end(): void;
}

/** Where a reader's answer goes. It applies the call's `offset` and cap, so readers know neither. */
export interface Output {
  /** Returns false once the cap is passed and nothing more is wanted. */
  write(text: string): boolean;
}
