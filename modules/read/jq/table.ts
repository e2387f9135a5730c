// Lets a reader of JSON read CSV and TSV too, through core/csv.
import { native } from "../../base/core/native";
import { CoreStage, STEP_CELLS, STEP_OWN, type StepFunction } from "../../base/core/stage";
import { Failure, quote } from "../../base/failure";
import { type Fuel, type Need, Pipe, type Stage } from "../../base/stage";
import { Scan } from "../../base/text/scan";
import { characterBoundary, decodeUtf8 } from "../../base/text/utf8";
import type { Reading } from "../reading";

const csvBlockBytes = native<() => number>("core_csvBlockBytes");
const csvStep = native<StepFunction>("core_csvStep");

const NO_TABLE = STEP_OWN;
/** By the statuses after that. `#` is the line. */
const FAULTS = Object.freeze([
  "The table is empty.",
  "The table's header, in line #, is longer than 4 KB.",
  "The table's row in line # opens a quote that is never closed.",
]);
/** By `CsvNote`. */
const NOTES = Object.freeze([
  "Line # has more cells than the header has names, so its cells may have shifted; the rest are named column_N.",
  "Line # has text after a closing quote, so its cells may be cut wrongly.",
  "Line # looks like a total, and is a row like any other.",
  "Line # has fewer cells than the header; the missing ones are empty.",
  "Line # repeats the header, and is a row like any other.",
  "Line # has no number where the next has, so it may hold units and not data.",
  "Line # was taken as the header, and what stands above it was left out.",
  "The header, in line #, has a number for a name. If it is a row of data, that row is missing.",
  "The table fits more than one separator, so check its columns.",
  "Line # has a number such as 1.234, whose point may separate thousands.",
  "An empty or repeated name in the header has its column's number added, as in column_3.",
]);
/** The members of `CsvReader`, as indices of `cells`. */
const IS_LABELLED = STEP_CELLS;
const LINE = STEP_CELLS + 1;
const FIRST_NOTE = STEP_CELLS + 2;
const TEMPLATE_LENGTH = FIRST_NOTE + NOTES.length;

const NUMBER_ADVICE = 'Before tonumber, drop empty cells with select(. != ""), and mend the others with gsub.';
const MAX_LISTED_BYTES = 400;
const NAMES_TABLE = /csv|tsv|tab-separated|ms-excel/i;
const NAMES_OTHER = /json|event-stream/i;
/** JSON and markup begin so, and a header such as `[id],[name]` does not. */
const OPENS_AS_OTHER = /^\s*?([{<]|\[(\s*?$|\s*?[-\d"[\]{]|\s*?(true|false|null)))/;
/** Without a label, only text that can be neither is looked at. */
const OPENS_AS_TEXT = /^\s*?[^\s{[<]/;
const OPENING_BYTES = 16;

/** `.name`, `."a name"` or `.["a name"]` at the start of a path. */
const FIELD = /[^\w")]\.(?:([A-Za-z_]\w*)|\[?"([ !#-[\]-\u07ff]+?)")/;
const TREATS_AS_NUMBERS = /[<>](?!=?\s*")|[=!]=\s*-?\d|\b(add|min|max|sort)(_by)?\b/;

/** What is known of a document before it is read. */
interface Label {
  readonly path: string;
  readonly type?: string;
}

export function isLabelledTable({ type = "", path }: Label): boolean {
  return !NAMES_OTHER.test(type) && NAMES_TABLE.test(type + path.slice(-".csv".length));
}

class Table extends CoreStage {
  /** False once the text has turned out to be no table, and passes as it is. */
  isTable = true;

  constructor(block: Uint8Array, isLabelled: boolean) {
    super(block.fill(0), csvStep);
    this.cells[IS_LABELLED] = Number(isLabelled);
  }

  /** What the model should know of the rows that have been read, and of how `filter` uses them. */
  hints(filter: string): string[] {
    const { cells } = this;
    if (!cells[TEMPLATE_LENGTH]) return [];
    const missing = this.missingColumn(filter);
    const hints = missing ? [`The table has no column ${quote(missing)}. ${this.describeColumns()}`] : [];
    if (TREATS_AS_NUMBERS.test(filter) && !filter.includes("tonumber")) {
      hints.push("A table's cells are strings: use tonumber to compare or add them as numbers.");
    }
    NOTES.forEach((note, at) => cells[FIRST_NOTE + at] && hints.push(this.withLine(note, FIRST_NOTE + at)));
    return hints;
  }

  private describeColumns(): string {
    const { template } = this;
    const shown = template.subarray(0, characterBoundary(template, Math.min(template.length, MAX_LISTED_BYTES)));
    // It reads `,{"a":"\0","b":"\0`.
    const list = (decodeUtf8(shown.subarray(2)) as string).split(':"\0",').join(", ").split(':"\0')[0];
    return `Its columns are ${list}${shown.length < template.length ? "…" : "."}`;
  }

  protected override serve(status: number, output: Pipe): Need {
    if (status !== NO_TABLE) {
      const fault = this.withLine(FAULTS[status - NO_TABLE - 1], LINE);
      throw new Failure("ExtractionFailed", fault, 'Use mode "raw" to see what was sent.');
    }
    this.isTable = false;
    const sample = this.given();
    if (sample.length) output.bytes = sample;
    return "room";
  }

  private get template(): Uint8Array {
    const start = 4 * (TEMPLATE_LENGTH + 1);
    return this.block.subarray(start, start + this.cells[TEMPLATE_LENGTH]);
  }

  private withLine(sentence: string, cell: number): string {
    return sentence.replace("#", String(this.cells[cell] >>> 0));
  }

  /** A field that the filter reads, and that neither the table nor the filter itself has. jq takes it for null. */
  private missingColumn(filter: string): string | undefined {
    const text = ` ${filter}`;
    for (let at = 0, found; (found = FIELD.exec(text.slice(at))); at += found.index + found[0].length) {
      const name = found[1] ?? found[2];
      // The key in `{name: .name}` is made from the field, and not before it.
      const isOwn = name === "key" || name === "value" || text.slice(0, at + found.index - 1).includes(`${name}:`);
      if (!isOwn && Scan.find(this.template, `"${name}":`, 0) < 0) return name;
    }
    return undefined;
  }
}

/** Gives a reader of JSON the text as it is, or a table's rows as JSON. */
class JsonOrTable implements Stage {
  private reader: Stage | undefined = undefined;
  private table: Table | undefined = undefined;
  private readonly json = new Pipe();
  /** The reader has dealt with all that the table gave it. */
  private wantsMore = true;

  constructor(
    private readonly makeReader: (reading: Reading) => Stage,
    private readonly reading: Reading,
    private readonly isLabelled: boolean,
    private readonly filter: string,
  ) {}

  step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    if (!this.reader) {
      if (!input.bytes && !input.isEnded) return "input";
      // The table's block comes first, as a filter takes much of the memory that is left.
      if (this.mayBeTable(input.bytes))
        this.table = new Table(this.reading.space.take(csvBlockBytes()), this.isLabelled);
      this.reader = this.makeReader(this.reading);
    }
    const { reader, table, json } = this;
    while (table && (table.isTable || !this.wantsMore)) {
      if (fuel.left <= 0) return "fuel";
      if (this.wantsMore) {
        const need = table.step(input, json, fuel);
        json.isEnded = need === "done";
        this.wantsMore = !json.bytes && !json.isEnded;
        if (this.wantsMore && need !== "room") return need;
      } else {
        const need = this.read(reader, table, output, fuel);
        if (need !== "input" || json.isEnded) return need === "input" ? "done" : need;
        this.wantsMore = true;
      }
    }
    return fuel.left > 0 ? reader.step(input, output, fuel) : "fuel";
  }

  close(): void {
    this.reader?.close?.();
    for (const hint of this.table?.hints(this.filter) ?? []) this.reading.hint(hint);
  }

  private mayBeTable(bytes: Uint8Array | undefined): boolean {
    const opening = bytes ? String.fromCharCode(...bytes.subarray(0, OPENING_BYTES)) : "";
    return this.isLabelled ? !OPENS_AS_OTHER.test(opening) : OPENS_AS_TEXT.test(opening);
  }

  /** A filter that fails on a table often does so for a cause that the table's hints name. */
  private read(reader: Stage, table: Table, output: Pipe, fuel: Fuel): Need {
    try {
      return reader.step(this.json, output, fuel);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "ExtractionFailed" || !table.isTable) throw error;
      const advice = error.message.includes("is no number") ? NUMBER_ADVICE : error.hint;
      throw new Failure(error.code, error.message, [...table.hints(this.filter), advice].join(" "));
    }
  }
}

/** A stage for a document that is read as JSON, by `filter` if there is one, and that may be a table. */
export function jsonOrTable(
  makeReader: (reading: Reading) => Stage,
  reading: Reading,
  label: Label,
  filter = "",
): Stage {
  if (NAMES_OTHER.test(label.type ?? "")) return makeReader(reading);
  return new JsonOrTable(makeReader, reading, isLabelledTable(label), filter);
}
