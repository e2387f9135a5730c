/** Reads what `porthole check` printed. `lines` has each test's verdict, text and advice, by the test's name. */
export function findingsIn(stdout: string) {
  const rows = [...stdout.replace(/\n +/g, " ").matchAll(/^(ok|note|skip|FAIL) +(.+?) {2,}(.*)$/gm)];
  return {
    lines: Object.fromEntries(rows.map(([, verdict, name, text]) => [name, `${verdict} ${text}`])),
    verdicts: rows.map(([, verdict, name]) => `${verdict} ${name}`),
    failures: rows.filter(([, verdict]) => verdict === "FAIL").map(([, , name]) => name),
  };
}
