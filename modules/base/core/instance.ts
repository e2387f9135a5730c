// The core as WebAssembly, with the host's side of core/base/export.h and host.h.
import { decodeUtf8, encodeUtf8 } from "../text/utf8";
import { LIBM } from "./imports";
import { WASM_BASE64 } from "./wasm";

interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): number };
  readonly __heap_base: { readonly value: number };
  readonly [name: `core_${string}`]: (call: number) => void;
}

declare const atob: (base64: string) => string;
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const PAGE_BYTES = 65536;
const ALIGNMENT = 8;
/** The size of a `Buffer` in C. */
const BUFFER_BYTES = 8;
const NO_BYTES = new Uint8Array(0);

let compiled: object | undefined;

function compile(): object {
  const text = atob(WASM_BASE64);
  const code = new Uint8Array(text.length);
  for (let at = 0; at < code.length; at++) code[at] = text.charCodeAt(at);
  return new WebAssembly.Module(code);
}

function toBytes(value: unknown, isChanged: number): Uint8Array {
  if (value === undefined && !isChanged) return NO_BYTES;
  if (!(value instanceof Uint8Array)) throw new TypeError("the core needs a Uint8Array");
  return value;
}

/** WebAssembly reaches only its own memory, so a call's arrays are copied in, and those that it may change out again. */
export class Instance {
  private readonly exports: Exports;
  private readonly heapStart: number;
  private memory: Uint8Array;
  private words: Int32Array;
  // The call under way.
  private values: unknown[] = [];
  private changed: { readonly bytes: Uint8Array; readonly address: number }[] = [];
  private heapEnd = 0;
  private result = 0;

  constructor() {
    this.exports = new WebAssembly.Instance((compiled ??= compile()), { env: this.imports() }).exports;
    this.heapStart = this.exports.__heap_base.value;
    this.memory = new Uint8Array(this.exports.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
  }

  call(name: `core_${string}`, values: unknown[]): number {
    this.values = values;
    this.heapEnd = this.heapStart;
    this.exports[name](0);
    for (const { bytes, address } of this.changed) bytes.set(this.memory.subarray(address, address + bytes.length));
    this.values = [];
    this.changed = [];
    return this.result;
  }

  /** A C function that returns a structure is first given where to put it. */
  private imports(): object {
    return {
      ...LIBM,
      hostBytes: (buffer: number, _call: number, index: number, isChanged: number) =>
        this.pass(buffer, toBytes(this.values[index], isChanged), isChanged),
      hostStretch: (buffer: number, _call: number, index: number, count: number, isChanged: number) =>
        this.pass(buffer, this.stretch(index, count, isChanged), isChanged),
      hostBuffers: (buffers: number, _call: number, index: number, items: number, capacity: number) =>
        this.passList(buffers, index, items, capacity),
      hostText: (_call: number, index: number) => this.copyText(index),
      hostInteger: (_call: number, index: number) => this.integer(index),
      hostReturn: (_call: number, result: number) => (this.result = result),
      hostFormatNumber: (value: number, address: number) => {
        const text = encodeUtf8(`${value}\0`);
        this.memory.set(text, address);
        return text.length - 1;
      },
      hostParseNumber: (address: number) =>
        Number(decodeUtf8(this.memory.subarray(address, this.memory.indexOf(0, address)))),
    };
  }

  private stretch(index: number, count: number, isChanged: number): Uint8Array {
    const whole = toBytes(this.values[index], isChanged);
    const from = this.integer(index + 1);
    if (from < 0 || count < 0 || from + count > whole.length)
      throw new RangeError("the stretch lies outside its bytes");
    return whole.subarray(from, from + count);
  }

  private integer(index: number): number {
    const value = this.values[index];
    if (typeof value !== "number" && typeof value !== "boolean") throw new TypeError("the core needs a number");
    return Number(value) | 0;
  }

  private copyText(index: number): number {
    const value = this.values[index];
    if (typeof value !== "string") throw new TypeError("the core needs a string");
    return this.copy(encodeUtf8(`${value}\0`));
  }

  /** Fills in the `Buffer` at `buffer` with a copy of `bytes`. */
  private pass(buffer: number, bytes: Uint8Array, isChanged: number): void {
    const address = this.copy(bytes);
    this.setPair(buffer, address, bytes.length);
    if (isChanged) this.changed.push({ bytes, address });
  }

  private passList(buffers: number, index: number, items: number, capacity: number): void {
    const list = this.values[index];
    if (!Array.isArray(list)) throw new TypeError("the core needs an array");
    if (list.length > capacity) throw new RangeError("the array is too long");
    for (const [at, item] of list.entries()) this.pass(items + at * BUFFER_BYTES, toBytes(item, 1), 1);
    this.setPair(buffers, items, list.length);
  }

  private setPair(structure: number, pointer: number, count: number): void {
    const at = structure / Int32Array.BYTES_PER_ELEMENT;
    this.words[at] = pointer;
    this.words[at + 1] = count;
  }

  private copy(bytes: Uint8Array): number {
    const address = Math.ceil(this.heapEnd / ALIGNMENT) * ALIGNMENT;
    this.heapEnd = address + bytes.length;
    if (this.heapEnd > this.memory.length) {
      this.exports.memory.grow(Math.ceil((this.heapEnd - this.memory.length) / PAGE_BYTES));
      this.memory = new Uint8Array(this.exports.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
    }
    this.memory.set(bytes, address);
    return address;
  }
}
