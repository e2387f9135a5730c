#include "json-writer.h"
#include "json-escapes.h"

#define DELETE 0x7f

int32_t jsonWrite(JsonWriter *writer, JsonToken *token, uint8_t *target, int32_t room) {
  bool isQuoted = token->kind == JSON_NAME || token->kind == JSON_STRING;
  int32_t length = 0;
  if (!writer->isInToken) {
    if (writer->separator && token->kind != JSON_END) target[length++] = writer->separator;
    if (isQuoted) target[length++] = '"';
  }
  for (; token->length && room - length > JSON_MAX_ESCAPE_BYTES; token->length--) {
    uint8_t byte = *token->bytes++;
    bool needsEscape = byte < ' ' || byte == '"' || byte == '\\' || (byte == DELETE && writer->escapesDelete);
    if (needsEscape)
      length += jsonEscape(byte, target + length);
    else
      target[length++] = byte;
  }
  writer->isInToken = token->length || token->isPartial;
  if (isQuoted && !writer->isInToken) target[length++] = '"';
  writer->separator = token->kind == JSON_NAME ? ':' : token->kind >= JSON_END ? ',' : 0;
  return length;
}
