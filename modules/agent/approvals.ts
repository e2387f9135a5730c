// Asks the owner about a write, and waits for the answer among the messages that come in.
import { JsonStream } from "../base/json/stream";
import type { Closable } from "../base/ports";
import { replaceEach } from "../base/text/replace";
import { sliceAt } from "../base/text/utf8";
import type { ApprovalRequest } from "../call/oversight";
import type { Device } from "../device/device";
import type { Say } from "./chat";
import { report, retrying } from "./retry";

interface Question {
  readonly number: number;
  readonly timer: Closable;
  resolve(isApproved: boolean): void;
}

const ANSWER = /^\/?(yes|no)(?:[ _](\d{1,9}))?(?:@\w{1,64})?[.!]?$/i;
/** What could make a model's text look like a line of the question, or read in another order. */
const MISLEADING = /[^ -~\xa0-\u200a\u2010-\u2027\u202f-\u205f\u2070-\u{10ffff}]/u;
const MAX_SHOWN_CHARS = 512;
const NUMBERS = 10_000;

function shown(text: string): string {
  const start = sliceAt(text, 0, MAX_SHOWN_CHARS);
  return replaceEach(start, MISLEADING, () => " ") + (start.length < text.length ? "…" : "");
}

/** A request for approval, in words for its owner. */
export function describeRequest({
  tool,
  method,
  url,
  bodyBytes,
  bodyPreview,
  input,
  replaces,
}: ApprovalRequest): string {
  const size = bodyBytes > MAX_SHOWN_CHARS ? ` (the start of ${bodyBytes} bytes)` : "";
  const body = bodyBytes ? `\nBody${size}: ${shown(bodyPreview)}` : "";
  if (method !== "CALL") return `Allow ${method} ${shown(url)} ?${body}`;
  const change = replaces ? ", which changes a stored file" : "";
  return `Allow ${tool} with ${shown(new JsonStream(input).nextText())}${change}?${body}`;
}

/** One question is open at a time. Each has a number, so that a late yes cannot approve another write. */
export class Approvals {
  private open?: Question;
  private lastNumber?: number;

  constructor(private readonly device: Device) {}

  /** For `approve`. Resolves to the owner's answer, or to false when the time for it is over. */
  ask(request: ApprovalRequest, say: Say): Promise<boolean> {
    const { device } = this;
    const { ports, oversight } = device.porthole;
    this.close(false);
    // The clock gives the first number, so that it is unlike those before a restart.
    const number = (this.lastNumber = ((this.lastNumber ?? Math.floor(ports.now() / 1000)) + 1) % NUMBERS);
    const text = `${describeRequest(request)}\n/yes_${number} or /no_${number}`;
    return new Promise((resolve) => {
      this.open = { number, resolve, timer: ports.startTimer(oversight.approvalTimeoutMs, () => this.close(false)) };
      const isOpen = (): boolean => this.open?.number === number;
      // A question that never arrives ends as one that gets no answer.
      retrying(device, (): unknown => isOpen() && say(text), isOpen).catch(() => {});
    });
  }

  /** Offers it a message of the owner's. True if that was meant as an answer, and so is no prompt. */
  take(message: string, say: Say): boolean {
    const { open } = this;
    const [, word, digits] = ANSWER.exec(message.trim()) ?? [];
    if (!word || !(open || digits)) return false;
    const isYes = word.toLowerCase() === "yes";
    if (open && (digits ? Number(digits) === open.number : !isYes)) this.close(isYes);
    else {
      const note = digits ? "That question is no longer open." : `To allow it, send /yes_${open?.number}`;
      say(note).catch((failure) => report(this.device, failure));
    }
    return true;
  }

  private close(isApproved: boolean): void {
    this.open?.timer.close();
    this.open?.resolve(isApproved);
    this.open = undefined;
  }
}
