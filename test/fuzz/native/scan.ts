import { UPPER_HALVES } from "../../../modules/read/charsets/single-byte-tables";

/** It has characters of two bytes and of three, U+FFFD among them. */
export const env = { UPPER_HALF: UPPER_HALVES.get("windows-1253") };
export const samples = [
  "\0One plain line of ASCII\r\nand a second\n",
  "\x7fcafé â€™ 光明网 \ufffd 😀 дом, and ASCII again",
  "\x09<?xml version='1.0' encoding = 'koi8-r'?><meta http-equiv=a content=\"b; charset=latin1\">",
];
