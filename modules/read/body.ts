import { BLOCK_BYTES } from "../base/memory/buffer";
import type { Ports } from "../base/ports";
import { COST } from "../base/stage";
import { Document, documentBytes } from "./document";
import { Base64Page } from "./pages/base64-page";
import { type PageResult, TextPage, type Window } from "./pages/text-page";

/** What a `Body` takes of its lease. Base64 frees each block of bytes only after it has filled one with digits. */
export function bodyBytes(cap: number): number {
  return documentBytes(BLOCK_BYTES, cap);
}

/** A document with no reader: one page of its text, or base64 if it is binary. */
export class Body extends Document {
  private page: TextPage | Base64Page | undefined = undefined;

  constructor(ports: Ports, window: Window, type: string | undefined, length: number | undefined) {
    const reader = (): TextPage => (this.page = new TextPage(window));
    const binaryReader = (): Base64Page => (this.page = new Base64Page(window));
    super(ports, window.lease, { type, length, cost: COST.copy, reader, binaryReader });
  }

  /** Call once. */
  result(): PageResult {
    return this.page?.result() ?? { body: "", truncated: false };
  }
}
