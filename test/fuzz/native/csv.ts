const TABLES = [
  'date,city,amount\r\n2024-01-02, Zürich ,"1,234.50"\r\n\r\n2024-01-03,"a ""b""\nc",7\r\nTotal,,8',
  '"sep=;"\nReport;;\n;;\na;a;;a_2\n1.234;2;3;4;5\n"x"y\n',
  "# one\n# two\nid\tname\r1\t\\\x01\rid\tname\r",
];

export const samples = TABLES.flatMap((text) =>
  [0, 1, 0xff].map((first) => Buffer.concat([Buffer.from([first, first]), Buffer.from(text)])),
);
export const maxLength = 300;
