// The part of the xsbug protocol that a headless run needs. A machine sends XML documents, each between two CR LFs.

export interface HeapSample {
  readonly chunkBytes: number;
  readonly chunkBytesAvailable: number;
  /** Counted in slots, because a slot is 16 bytes on a chip and 32 in a 64-bit simulator. */
  readonly slots: number;
  readonly slotsAvailable: number;
  /** The deepest that the stack has been since the sample before. */
  readonly stackSlots: number;
}

export type MachineEvent =
  | { readonly type: "login"; readonly name: string }
  /** One line that the script traced, without its line break. */
  | { readonly type: "line"; readonly text: string }
  /** XS reports every `throw`, caught or not, and the allocation that fills its heap. */
  | { readonly type: "exception"; readonly text: string }
  | { readonly type: "break"; readonly text: string }
  | { readonly type: "abort"; readonly reason: string }
  | { readonly type: "sample"; readonly sample: HeapSample };

/** Lets a machine carry on after its login or a break. */
export const GO = "\r\n<go/>\r\n";

const DOCUMENT_END = "</xsbug>";
const ELEMENT = /<(login|log|break|instruments|samples)\b([^>]*?)(?:\/>|>(.*?)<\/\1>)/gs;
// The first form is the SDK's. The second is xsnap's, which would run on after a rejection that aborts a chip.
const ABORT = /^XS abort: (.*)|^(unhandled (?:exception|rejection): .*)/s;
const EXCEPTION = /^# (?:Exception|Chunk allocation|Slot allocation): /;

function unescape(xml: string): string {
  return xml.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
}

function attribute(attributes: string, name: string): string | undefined {
  const value = new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1];
  return value === undefined ? undefined : unescape(value);
}

function located(text: string, attributes: string): string {
  const path = attribute(attributes, "path");
  const message = text.replace(/^# (?:Break: |Exception: )?|!?\n$/g, "");
  return path === undefined ? message : `${message} (${path}:${attribute(attributes, "line")})`;
}

/** Text from one machine in, events out. */
export class MachineReader {
  private unread = "";
  private openLine = "";
  private instruments: string[] = [];
  private slotBytes = 16;

  read(text: string): MachineEvent[] {
    const documents = (this.unread + text).split(DOCUMENT_END);
    this.unread = documents.pop() ?? "";
    return documents
      .flatMap((document) => [...document.matchAll(ELEMENT)])
      .flatMap(([, name, attributes, content = ""]) => this.element(name, attributes, content));
  }

  private element(name: string, attributes: string, content: string): MachineEvent[] {
    switch (name) {
      case "login":
        if (attribute(attributes, "value")?.includes(" 64-bit ")) this.slotBytes = 32;
        return [{ type: "login", name: attribute(attributes, "name") ?? "" }];
      case "instruments":
        this.instruments = content
          .split("<instrument")
          .slice(1)
          .map((each) => attribute(each, "name") ?? "");
        return [];
      case "samples":
        return [{ type: "sample", sample: this.sample(content.split(",").map(Number)) }];
      case "break":
        return [{ type: "break", text: located(unescape(content), attributes) }];
      default:
        return this.log(unescape(content), attributes);
    }
  }

  private log(text: string, attributes: string): MachineEvent[] {
    const abort = ABORT.exec(text);
    if (abort) return [{ type: "abort", reason: (abort[1] ?? abort[2]).trim() }];
    if (EXCEPTION.test(text)) return [{ type: "exception", text: located(text, attributes) }];
    const lines = (this.openLine + text).split("\n");
    this.openLine = lines.pop() ?? "";
    return lines.map((line) => ({ type: "line", text: line }));
  }

  private sample(values: number[]): HeapSample {
    const value = (name: string): number => values[this.instruments.indexOf(name)];
    return {
      chunkBytes: value("Chunk used"),
      chunkBytesAvailable: value("Chunk available"),
      slots: value("Slot used") / this.slotBytes,
      slotsAvailable: value("Slot available") / this.slotBytes,
      stackSlots: value("Stack used") / this.slotBytes,
    };
  }
}
