import { counted, oneLine } from "../io";

/** What one test found. Only `FAIL` makes the check fail. */
export interface Finding {
  readonly verdict: "ok" | "note" | "skip" | "FAIL";
  readonly test: string;
  readonly text: string;
  /** What the owner can do about it. */
  readonly advice?: string;
}

const VERDICT_COLUMNS = 6;
const TEST_COLUMNS = 13;

export function passed(test: string, text: string): Finding {
  return { verdict: "ok", test, text };
}

/** Something that the owner should know, and may have meant. */
export function noted(test: string, text: string, advice?: string): Finding {
  return { verdict: "note", test, text, advice };
}

export function skipped(test: string, text: string): Finding {
  return { verdict: "skip", test, text };
}

export function failed(test: string, text: string, advice: string): Finding {
  return { verdict: "FAIL", test, text, advice };
}

export function kilobytes(bytes: number): string {
  return `${Math.floor(bytes / 1024).toLocaleString("en-US")} KB`;
}

export function formatFinding({ verdict, test, text, advice }: Finding): string {
  const line = `${verdict.padEnd(VERDICT_COLUMNS)}${test.padEnd(TEST_COLUMNS)}${oneLine(text)}\n`;
  return advice ? `${line}${" ".repeat(VERDICT_COLUMNS + TEST_COLUMNS)}${oneLine(advice)}\n` : line;
}

export function formatSummary(findings: readonly Finding[]): string {
  const count = (verdict: Finding["verdict"]): number => findings.filter((it) => it.verdict === verdict).length;
  if (!count("FAIL") && !count("skip")) return "\nAll is well.\n";
  const failures = count("FAIL") ? counted(count("FAIL"), "test") : "No test";
  return `\n${failures} failed.${count("skip") ? ` ${counted(count("skip"), "was", "were")} skipped.` : ""}\n`;
}
