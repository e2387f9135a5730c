import { encodeUtf8 } from "../../base/text/utf8";
import { countChars } from "../measure";
import type { TextOutput } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import type { Blocks } from "./layout";
import { WORDS } from "./line";

/** A page with less text outside links is all but empty. */
const ENOUGH_CHARS = 200;
export const PAGE_TEXT_BYTES = 1024;
/** Beside visible text, hidden text of fewer words is a label, or a plea to turn scripts on. */
const ENOUGH_HIDDEN_WORDS = 8;
const IDEOGRAPHS = /[\u2e80-\ud7a3]{8}/;
const WAITS_FOR_SCRIPT = /loading|javascript/i;

/**
 * Writes a page's text. While the page is all but empty, its hidden text is written too, in case that is all there is.
 * A copy of the visible text is kept meanwhile, to start again from if it is not.
 */
export class PageText implements Blocks {
  isFull = false;
  /** Little has been visible so far. */
  isSparse = true;
  /** That little has all been copied, so hidden text can be taken back. */
  takesHidden = true;
  /** The visible text says that it waits for a script. */
  isPlaceholder = false;
  private visibleChars = 0;
  private readonly visible: TextBuffer;
  private hasVisible = false;
  private hiddenChars = 0;
  private hiddenWords = 0;
  private lastWritten: "nothing" | "visible" | "hidden" = "nothing";
  private gap = "";

  constructor(
    private readonly output: TextOutput,
    private readonly hasLinks: boolean,
    buffer: Uint8Array,
  ) {
    this.visible = new TextBuffer(buffer);
  }

  get isEmpty(): boolean {
    return !this.hasVisible;
  }

  /** Takes the hidden blocks. */
  get hidden(): Blocks {
    let gap = "";
    return {
      wantsLinks: () => this.hasLinks,
      beginBlock: (given) => void (gap = given),
      write: (text, role) => {
        this.hiddenChars += countChars(text);
        if (role === WORDS) this.countHidden(text);
        this.output.writeBytes(encodeUtf8(this.gapBefore("hidden", gap) + text));
        gap = "";
      },
      endBlock() {},
    };
  }

  wantsLinks(): boolean {
    return this.hasLinks;
  }

  beginBlock(gap: string): void {
    this.gap = gap;
  }

  write(text: string, role: number): void {
    const bytes = encodeUtf8(this.hasVisible ? this.gap + text : text);
    if (this.isSparse) {
      if (role === WORDS) this.visibleChars += countChars(text);
      this.isPlaceholder ||= WAITS_FOR_SCRIPT.test(text);
      this.isSparse = this.visibleChars < ENOUGH_CHARS;
      this.takesHidden &&= this.isSparse && this.visible.addBytes(bytes);
      if (!this.takesHidden && this.hiddenChars > 0) this.restart();
    }
    // What follows hidden text may yet be taken back, so it cannot be what fills the output.
    if (this.hiddenChars > 0) this.output.writeBytes(encodeUtf8(this.gapBefore("visible", this.gap) + text));
    else this.isFull ||= !this.output.writeBytes(bytes);
    this.lastWritten = "visible";
    this.hasVisible = true;
    this.gap = "";
  }

  endBlock(): void {}

  /** Settles what the answer is, and returns true if it has hidden text. */
  finish(): boolean {
    const isEnough = this.hiddenWords >= ENOUGH_HIDDEN_WORDS || !this.hasVisible;
    if (isEnough && this.hiddenChars > this.visibleChars) return true;
    if (this.hiddenChars > 0) this.restart();
    return false;
  }

  private countHidden(text: string): void {
    if (this.hiddenWords >= ENOUGH_HIDDEN_WORDS) return;
    this.hiddenWords += IDEOGRAPHS.test(text)
      ? ENOUGH_HIDDEN_WORDS
      : text.split(" ", ENOUGH_HIDDEN_WORDS + 1).length - 1;
  }

  private gapBefore(part: "visible" | "hidden", gap: string): string {
    const last = this.lastWritten;
    this.lastWritten = part;
    return last === part ? gap : last === "nothing" ? "" : "\n\n";
  }

  private restart(): void {
    this.hiddenChars = this.hiddenWords = 0;
    this.output.restart();
    this.isFull = this.visible.length > 0 && !this.output.writeBytes(this.visible.bytes);
  }
}
