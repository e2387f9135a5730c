// A compatible server's `reasoning_details`. A signature is for the whole text, so an item's fragments go back as one.
import type { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { type Draft, label } from "./draft";

interface OpenItem {
  readonly index: string;
  /** The member that has its words: `text` or `summary`. */
  readonly member: string;
  words?: ByteBuffer;
  signature?: ByteBuffer;
}

const IN_FRAGMENTS = /^reasoning\.(text|summary)$/;

export class ReasoningDetails {
  private list?: ByteBuffer;
  private open?: OpenItem;

  constructor(private readonly draft: Draft<unknown>) {}

  read(fragment: JsonSpan): void {
    const { draft } = this;
    const [type, place, text, summary, signature] = fragment.pick("type", "index", "text", "summary", "signature");
    const member = IN_FRAGMENTS.exec(label(type))?.[1];
    const index = label(place);
    const words = text ?? summary;
    let { open } = this;
    if (!open || open.member !== member || open.index !== index || (open.signature && words && !words.isEmpty)) {
      this.closeItem();
      const list = (this.list ??= new ByteBuffer(draft.lease));
      draft.write(list, list.length ? "," : "[");
      if (!member) return draft.write(list, fragment);
      draft.reopen(list, fragment, member, "signature");
      open = this.open = { index, member };
    }
    open.words = draft.extend(open.words, words);
    open.signature ??= draft.extend(undefined, signature);
  }

  /** Writes the message's `reasoning_details`, after a comma. */
  finish(): void {
    this.closeItem();
    if (this.list) this.draft.write(this.draft.messages, ',"reasoning_details":', this.list, "]");
  }

  private closeItem(): void {
    const { draft, list, open } = this;
    if (!list || !open) return;
    if (open.signature) draft.write(list, '"signature":', open.signature, '",');
    draft.write(list, `"${open.member}":`, open.words ?? '"', '"}');
    this.open = undefined;
  }
}
