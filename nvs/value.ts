import { isUtf8 } from "node:buffer";
import { quote } from "../modules/base/failure";
import { NumberType, widthOf } from "./format";

/** Kept as stored, so that a value we do not touch is written back bit for bit. A string's final NUL is left off. */
export interface Value {
  readonly type: NumberType | "string" | "blob";
  readonly bytes: Buffer;
}

export type IntegerType = Exclude<NumberType, "float" | "double">;

export function isIntegerType(type: string): type is IntegerType {
  return /^[ui](8|16|32|64)$/.test(type);
}

export function stringValue(text: string): Value {
  const bytes = Buffer.from(text);
  if (text.includes("\0") || bytes.toString() !== text) {
    throw new Error("An NVS string cannot hold a NUL or half of a surrogate pair.");
  }
  return { type: "string", bytes };
}

export function integerValue(type: IntegerType, number: bigint): Value {
  const bits = widthOf(type) * 8;
  const least = type[0] === "i" ? -(1n << BigInt(bits - 1)) : 0n;
  const most = least + (1n << BigInt(bits)) - 1n;
  if (number < least || number > most) {
    throw new Error(`${quote(String(number))} is outside the range of ${type}, ${least} to ${most}.`);
  }
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, number));
  return { type, bytes: bytes.subarray(0, widthOf(type)) };
}

/** Undefined unless the value is a string that reads the same in C and in JavaScript. */
export function textOf({ type, bytes }: Value): string | undefined {
  return type === "string" && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

/** The value for JSON: 64-bit integers in decimal text, blobs in hex. */
export function plainValue(value: Value): { type: string; value: string | number; encoding?: "hex" } {
  const { type, bytes } = value;
  if (type === "blob") return { type, value: bytes.toString("hex") };
  if (type === "string") {
    const text = textOf(value);
    return text === undefined ? { type, value: bytes.toString("hex"), encoding: "hex" } : { type, value: text };
  }
  if (!isIntegerType(type)) {
    const number = type === "float" ? bytes.readFloatLE() : bytes.readDoubleLE();
    return { type, value: Number.isFinite(number) ? number : String(number) };
  }
  const unsigned = Buffer.concat([bytes], 8).readBigUInt64LE();
  const number = type[0] === "i" ? BigInt.asIntN(bytes.length * 8, unsigned) : unsigned;
  return { type, value: bytes.length === 8 ? String(number) : Number(number) };
}
