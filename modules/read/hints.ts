/** They are strings in the heap, and a model has little use for more. */
const MAX_HINTS = 4;

/** What a result has to say about itself. */
export class Hints {
  private readonly sentences: string[] = [];

  add(sentence: string | undefined): void {
    const { sentences } = this;
    if (sentence && sentences.length < MAX_HINTS && !sentences.includes(sentence)) sentences.push(sentence);
  }

  /** The member for a result, if there is anything to say. `first` is what the model has to act on. */
  member(first?: string): { hint?: string } {
    const hint = (first ? [first, ...this.sentences] : this.sentences).join(" ");
    return hint ? { hint } : {};
  }
}
