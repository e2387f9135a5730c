// Each line starts with a `SiteTag`, plus four times their count.
const PAGE = `C/a\n8"Title"\n:Heading\n;/b\n</c.png\n=#fff\n>${"Words é 日本 \\ ".repeat(20)}\n;/d\n>more\n`;

export const maxLength = 4096;
export const samples = [`\x7f\x20${PAGE}D/e\nE/f\x01\n${PAGE}B\n${PAGE}`, `\0\x7f${PAGE.repeat(4)}`];
