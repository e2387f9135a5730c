import type { Lease } from "../base/memory/budget";
import { COST, type Fuel, type Need, type Pipe, type Stage } from "../base/stage";
import { Scan } from "../base/text/scan";
import { characterBoundary } from "../base/text/utf8";
import { ANY_BASE64, LOOK_BACK_BYTES, Masking, runLength } from "./masking";
import { reachOfAll, type Secrets } from "./secrets";

const STEP_BYTES = 1536;
/** Each secret that is found takes about as long as a reader does for so many bytes. */
const SECRET_FUEL = 64 * COST.read;
/** A line that ends in so many digits of base64 may go on in the next. */
const WRAPPED_DIGITS = 40;
/** The last line feed is first looked for this near the end. */
const USUAL_LINE_BYTES = 160;
const CARRIAGE_RETURN = 0x0d;

/** What a stage for these secrets takes of its lease. */
export function stageBytes(secrets: readonly Secrets[]): number {
  return LOOK_BACK_BYTES + STEP_BYTES + reachOfAll(secrets);
}

/**
 * Masks a stream. Its last bytes wait for what follows them, so that no split hides a secret. They wait whether or not
 * they look like the start of one, or a server could test a guess by seeing when the device hangs up.
 */
export class MaskStage implements Stage {
  private readonly masking: Masking;
  private readonly reach: number;
  private readonly window: Uint8Array;
  private size = 0;
  /** The bytes at the start of the window that have been passed on. */
  private given = 0;
  /** No secret goes on past here, so the bytes before need not wait. */
  private whole = 0;

  constructor(
    secrets: readonly Secrets[],
    private readonly lease: Lease,
    private readonly onMasked: () => void,
  ) {
    const hasNumber = secrets.some((it) => it.hasNumber);
    this.masking = new Masking(secrets, hasNumber);
    this.window = lease.allocate(stageBytes(secrets));
    this.reach = this.window.length - LOOK_BACK_BYTES - STEP_BYTES;
  }

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    const { window, masking, given } = this;
    const kept = this.size - given;
    Scan.copy(window, given, kept, window, 0);
    masking.shift(given);
    const piece = input.take(window.length - kept);
    if (piece) Scan.copy(piece, 0, piece.length, window, kept);
    const bytes = window.subarray(0, (this.size = kept + (piece?.length ?? 0)));
    fuel.left -= (bytes.length - kept) * COST.scan;

    const whole = input.isEnded && !input.bytes ? bytes.length : wholeLinesEnd(bytes, kept);
    this.whole = Math.max(whole, this.whole - given);
    const to = Math.max(this.whole, bytes.length - this.reach);
    while (masking.next(bytes, to)) {
      this.onMasked();
      if ((fuel.left -= SECRET_FUEL) <= 0) break;
    }
    const isPaused = masking.position < to;
    this.given = Math.max(isPaused ? 0 : this.whole, characterBoundary(bytes, masking.position - LOOK_BACK_BYTES));
    if (this.given) output.bytes = bytes.subarray(0, this.given);
    return isPaused ? "fuel" : input.bytes ? "room" : "input";
  }

  close(): void {
    this.lease.free(this.window);
  }
}

/** No secret holds a line feed, so a whole line, such as a server-sent event, need not wait. 0 if none ends after `from`. */
function wholeLinesEnd(bytes: Uint8Array, from: number): number {
  let end =
    Scan.find(bytes, "\n", Math.max(from, bytes.length - USUAL_LINE_BYTES)) + 1 || Scan.find(bytes, "\n", from) + 1;
  if (!end) return 0;
  for (let at; (at = Scan.find(bytes, "\n", end)) >= 0;) end = at + 1;
  const last = bytes[end - 2] === CARRIAGE_RETURN ? end - 3 : end - 2;
  return runLength(bytes, last, -1, ANY_BASE64, WRAPPED_DIGITS) === WRAPPED_DIGITS ? 0 : end;
}
