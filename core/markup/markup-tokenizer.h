// Cuts HTML or XML into tags and text, which come the same however the input was split. It gathers each token in a room
// that its owner gives it at every call.
#pragma once
#include "markup-tag.h"

// The least room: the longest text, and what may be the start of an end tag after it.
enum { LEAST_TOKEN_ROOM = MAX_TEXT_BYTES + 32 };

// So much of a name tells an element from others.
enum { NAME_BYTES = 32 };

// The first three are as in modules/read/language.ts.
typedef enum {
  LANGUAGE_HTML,
  // HTML with CDATA sections.
  LANGUAGE_XHTML,
  LANGUAGE_XML,
  // Text with no tags.
  LANGUAGE_PLAIN,
} Language;

typedef enum { TOKEN_NONE, TOKEN_TEXT, TOKEN_START_TAG, TOKEN_END_TAG, TOKEN_END } TokenType;

// It starts as zeros.
typedef struct {
  // These three are its owner's to set, between tokens.
  uint8_t language;
  bool ignoresText;
  uint8_t textForm;

  // The last token: its text, or all between its brackets, is at the start of the room.
  uint8_t type;
  uint16_t length;
  // Of the last tag. In raw text, that is the start tag.
  uint8_t element;
  uint8_t nameLength;
  Kind kind;
  uint8_t name[NAME_BYTES];
  TagReader tag;

  uint8_t state, scriptState;
  // How much of the room holds text, and how much of that goes with the last token.
  uint16_t size, spent;
  // Where the `<` stands whose meaning is not yet known.
  uint16_t bracket;
  // The last bytes of input, the latest lowest, where they can be the end of something.
  uint32_t recent;
} Tokenizer;

// Takes from the start of `input` as far as the end of a token. TOKEN_NONE means that it has taken all and needs more,
// unless `tag.isFull`.
TokenType tokenizerNext(Tokenizer *tokenizer, Buffer room, Span *input, bool isEnded);

// What the room holds of the start tag that is being read, or NO_SPAN.
Span tokenizerUnfinishedTag(const Tokenizer *tokenizer, Buffer room);
