/** An event as Google writes one: its start is far above its summary, and its long lines are folded. */
export function calendarEvent(at, summary = `Team meeting ${at}`) {
  const lines = [
    "BEGIN:VEVENT",
    `DTSTART:2027${String(100 + (at % 12) + 1).slice(1)}${10 + (at % 19)}T090000Z`,
    `UID:${at}@calendar.test`,
    ...["ann", "bob", "cyd"].map((name) => `ATTENDEE;ROLE=REQ-PARTICIPANT;CN=${name}:mailto:${name}@calendar.test`),
    `DESCRIPTION:${"Bring the figures of the quarter. ".repeat(4)}`,
    "SEQUENCE:0",
    `SUMMARY:${summary}`,
    ...["BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:-PT10M", "END:VALARM"],
    `LOCATION:Room ${at}`,
    "END:VEVENT",
  ];
  return lines.map((line) => `${line.match(/.{1,74}/g).join("\r\n ")}\r\n`).join("");
}

/** The fold falls inside "Dentist". */
export const DENTIST = calendarEvent(200, `${"Do not forget it. ".repeat(4).slice(0, 62)} Dentist appointment`);

/** Over 120 KB. */
export function calendar() {
  const events = Array.from({ length: 240 }, (_, at) => (at === 200 ? DENTIST : calendarEvent(at)));
  return `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${events.join("")}END:VCALENDAR\r\n`;
}
