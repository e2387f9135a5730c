export const maxLength = 1024;
export const samples = [
  "\x7f\x03\x02dentist\nDr. Ö\n\0BEGIN:VEVENT\r\nSUMMARY:Den\r\n tist, dr. ö\r\nEND:VEVENT\r\nBEGIN:VCARD\r\nFN:A\r\nEND:VCARD\r\n",
  "\x08\x00\x0fΟΔΟΣ\npump\n\0a\n\nb\nc\nd\ne\nf\ng\nh\ni\nthe pump\nj\nοδος 😀\nk\nl\nm\nn\no\n",
  `\x7f\x40\x09needle\n\0${"日本 hay ".repeat(80)}NEEDLE`,
];
