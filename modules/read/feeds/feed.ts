import { COST, type Fuel, type Need, type Pipe, type Stage } from "../../base/stage";
import type { Reading } from "../reading";
import type { FeedListener } from "./item";
import { JsonFeedReader } from "./json-feed";
import { XmlFeedReader } from "./xml-feed";

const SPACE = 32;
const OPENING_BRACE = 123;

/**
 * Reads RSS, Atom or JSON Feed. The first character tells which, because servers label feeds every way. The XML reader
 * takes the more of a workspace.
 */
export class FeedReader implements Stage {
  private reader: Stage | undefined = undefined;

  constructor(
    private readonly reading: Reading,
    private readonly listener: FeedListener,
  ) {}

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (!this.reader) {
      const start = input.bytes?.findIndex((byte) => byte > SPACE) ?? -1;
      fuel.left -= (input.take(start < 0 ? Infinity : start)?.length ?? 0) * COST.read;
      if (start < 0 && !input.isEnded) return "input";
      const Reader = input.bytes?.[0] === OPENING_BRACE ? JsonFeedReader : XmlFeedReader;
      this.reader = new Reader(this.reading, this.listener);
    }
    return this.reader.step(input, output, fuel);
  }
}
