// The frames of Improv over serial: "IMPROV", the version, a type, a length, that many bytes, and the sum of them all.
import { Scan } from "../base/text/scan";
import { encodeUtf8 } from "../base/text/utf8";

/** JSON has no raw control characters, so with the version this is never part of a console line. */
const HEADER = "IMPROV\x01";
const HEADER_BYTES = 7;
const TYPE_AT = 7;
const LENGTH_AT = 8;
const DATA_AT = 9;
const MAX_FRAME_BYTES = DATA_AT + 255 + 1;
const LINE_FEED = 0x0a;

export interface Frame {
  readonly type: number;
  /** Missing if the checksum is wrong. */
  readonly data?: Uint8Array;
}

export interface FrameOutput {
  write(frame: Uint8Array): Promise<void>;
}

/** Takes what comes from a serial port. */
export interface SerialInput {
  receive(text: Uint8Array): void;
  /** `output` is where to write the frames that answer it. */
  receiveFrame(frame: Frame, output: FrameOutput): void;
}

/** How many bytes were taken, and the text or the frame that they complete, if any. */
export interface Piece {
  readonly count: number;
  readonly text?: Uint8Array;
  readonly frame?: Frame;
}

/** Takes the frames out of the console's input, wherever they are in a line and however they are split. */
export class FrameReader {
  /** How much of a frame has come. Until the header is whole, that may yet turn out to be text. */
  private length = 0;
  private frame?: Uint8Array;
  /** Clients end a frame with a line feed, which must not end a line that is half typed. */
  private isAfterFrame = false;

  /** Reads the next piece. It is returned, and not passed on from here, to leave a command more of a chip's stack. */
  read(bytes: Uint8Array): Piece {
    if (this.frame) return this.fill(this.frame, bytes);
    if (this.isAfterFrame) {
      this.isAfterFrame = false;
      if (bytes[0] === LINE_FEED) return { count: 1 };
    }
    const { length } = bytes;
    let start = this.length ? 0 : Scan.find(bytes, HEADER, 0);
    // The end of these bytes may have cut a header.
    if (start < 0) start = Scan.find(bytes, "I", length - HEADER_BYTES + 1);
    if (start === 0) return this.matchHeader(bytes);
    return start < 0 ? { count: length, text: bytes } : { count: start, text: bytes.subarray(0, start) };
  }

  /** The sender has paused, so a frame that is not whole was cut off. Part of a header stays, as someone may be typing. */
  onPause(): void {
    this.isAfterFrame = false;
    if (this.frame) this.reset();
  }

  private matchHeader(bytes: Uint8Array): Piece {
    let count = 0;
    for (; this.length < HEADER_BYTES && bytes[count] === HEADER.charCodeAt(this.length); count++) this.length++;
    if (this.length === HEADER_BYTES) {
      this.frame = new Uint8Array(MAX_FRAME_BYTES);
      this.frame.set(encodeUtf8(HEADER));
    } else if (count < bytes.length) {
      const text = encodeUtf8(HEADER.slice(0, this.length));
      this.reset();
      return { count, text };
    }
    return { count };
  }

  private fill(frame: Uint8Array, bytes: Uint8Array): Piece {
    const end = this.length < DATA_AT ? DATA_AT : DATA_AT + frame[LENGTH_AT] + 1;
    const count = Math.min(bytes.length, end - this.length);
    Scan.copy(bytes, 0, count, frame, this.length);
    this.length += count;
    if (this.length < end || end === DATA_AT) return { count };
    this.reset();
    this.isAfterFrame = true;
    const isSound = checksum(frame, 0, end - 1) === frame[end - 1];
    return { count, frame: { type: frame[TYPE_AT], data: isSound ? frame.subarray(DATA_AT, end - 1) : undefined } };
  }

  private reset(): void {
    this.length = 0;
    this.frame = undefined;
  }
}

function checksum(bytes: Uint8Array, from: number, to: number): number {
  let sum = 0;
  while (from < to) sum += bytes[from++];
  return sum & 0xff;
}

/** A frame on a line of its own. Clients look for one only at the start of a line, and the ROM's log may not have ended its last. */
export function encodeFrame(type: number, data: ArrayLike<number>): Uint8Array {
  const sumAt = 1 + DATA_AT + data.length;
  const line = new Uint8Array(sumAt + 2);
  line.set(encodeUtf8(`\n${HEADER}`));
  line[1 + TYPE_AT] = type;
  line[1 + LENGTH_AT] = data.length;
  line.set(data, 1 + DATA_AT);
  line[sumAt] = checksum(line, 1, sumAt);
  line[sumAt + 1] = LINE_FEED;
  return line;
}
