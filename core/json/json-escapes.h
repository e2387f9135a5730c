// The escapes in JSON's strings.
#pragma once
#include "../base/bytes.h"

// `\uXXXX`
#define JSON_MAX_ESCAPE_BYTES 6

// What a backslash and `letter` stand for, or 0.
uint8_t jsonEscapedByte(uint8_t letter);

// Writes the escape for an ASCII character, and gives its length.
int32_t jsonEscape(uint8_t byte, uint8_t *target);

// How much of the start of an unfinished string can be decoded alone: it ends in no escape, surrogate pair or
// character.
int32_t jsonDecodableLength(const uint8_t *bytes, int32_t length);

// Replaces the escapes in place, half of a surrogate pair by U+FFFD, and gives the new length.
int32_t jsonUnescape(Buffer text);
