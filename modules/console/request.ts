import { invalidInput } from "../base/failure";
import { readerOver } from "../base/json/reader";
import { type Lease, noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { HeapGuard } from "../base/memory/heap";
import type { Closable, Ports } from "../base/ports";
import { Scan } from "../base/text/scan";
import { InputBytes, notJson, overLimit } from "../call/input";

export type Id = string | number | undefined;

export const USAGE = 'Send {"tool": NAME, "input": {...}} or {"command": "help"}, one a line.';

const MAX_ID_CHARS = 128;
/** As much of a line as is kept when it cannot be held whole, to find its id in. */
const OPENING_BYTES = 256;
const SPACE = 0x20;
const BLANK_INPUT = /^(null|"\s*")$/;
const MAX_BLANK_BYTES = 16;

/** One line of the console, on a lease of its own. A tool's input stays there as it came. */
export class ConsoleRequest implements Closable {
  id: Id;
  tool?: string;
  input?: InputBytes;
  command?: string;
  steps = false;
  progress = false;
  /** How many bytes have come, kept or not. */
  size = 0;
  private readonly line: ByteBuffer;

  constructor(
    private readonly ports: Ports,
    lease: Lease,
  ) {
    this.line = new ByteBuffer(lease, ports.limits.inputBytes);
  }

  /** JSON has no raw backspace, so one is always a key that was pressed. */
  add(bytes: Uint8Array): void {
    let start = 0;
    for (let at; (at = Scan.find(bytes, "\b", start)) >= 0; start = at + 1) {
      this.append(bytes.subarray(start, at));
      this.eraseCharacter();
    }
    this.append(start ? bytes.subarray(start) : bytes);
  }

  get isBlank(): boolean {
    return this.line.length === this.size && this.line.pieces().every((it) => it.every((byte) => byte <= SPACE));
  }

  /** Reads the whole line. If it throws, `id` is still set where that came before the fault. */
  read(): void {
    const { inputBytes } = this.ports.limits;
    let fault;
    try {
      this.readMembers();
    } catch (error) {
      fault = notJson("The line", error);
    }
    if (this.size > inputBytes) throw overLimit("The line", `${inputBytes} bytes`);
    if (this.size > this.line.length) throw noMemory("the line");
    if (fault) throw fault;
    if (this.command === undefined && this.tool === undefined) {
      throw invalidInput("The line has neither a tool nor a command.", USAGE);
    }
  }

  /** The other members of an owner's command. */
  commandArguments(): Record<string, unknown> {
    const reader = readerOver(this.line);
    const { id, command, ...rest } = new HeapGuard(this.ports).build(reader, reader.next()) as Record<string, unknown>;
    return rest;
  }

  close(): void {
    this.line.lease.close();
  }

  private append(bytes: Uint8Array): void {
    const { line } = this;
    if (line.length === this.size && !line.write(bytes)) line.truncate(OPENING_BYTES);
    this.size += bytes.length;
  }

  /** A line that has lost bytes is refused whatever is erased from it. */
  private eraseCharacter(): void {
    const { line, size } = this;
    if (size > 0 && size === line.length) line.truncate((this.size = line.characterBoundary(size - 1)));
  }

  private readMembers(): void {
    const reader = readerOver(this.line);
    if (reader.next() !== "object") throw invalidInput("The line is not a JSON object.", USAGE);
    while (reader.next() === "name") {
      const name = reader.text();
      reader.finishValue("name");
      const token = reader.next();
      const from = reader.tokenAt;
      const text = token === "string" || token === "number" ? reader.text() : "";
      reader.finishValue(token);
      if (name === "input") this.input = this.inputAt(from, reader.position);
      else if (name === "id" && token === "number") this.id = Number(text);
      else if (name === "id" && token === "string" && text.length <= MAX_ID_CHARS) this.id = text;
      else if ((name === "tool" || name === "command") && token === "string") this[name] = text;
      else if (name === "steps" || name === "progress") this[name] = token === "true" || (!!text && text !== "0");
    }
    reader.next();
  }

  private inputAt(from: number, to: number): InputBytes | undefined {
    const isBlank = to - from <= MAX_BLANK_BYTES && BLANK_INPUT.test(this.line.text(from, to));
    return isBlank ? undefined : new InputBytes(this.line, from, to, () => this.close());
  }
}
