// What a mode can do while it takes an event. None of it makes the mode pause.
#pragma once
#include "markup-event.h"

// It lasts for one entry into the core, so a mode does not keep it.
typedef struct Reading Reading;

// Once encoded. It is also the sitemap protocol's limit.
enum { MAX_URL_BYTES = 2048 };

// Their words are in modules/read/markup/hints.ts, in this order.
typedef enum {
  HINT_LONG_URL,
  HINT_LONG_ATTRIBUTE,
  HINT_BROKEN_OFF,
  HINT_NO_LOCATION,
  HINT_MUCH_METADATA,
  HINT_WAS_HIDDEN,
  HINT_MOSTLY_HIDDEN,
  HINT_BUILT_BY_SCRIPT,
  HINT_NO_ARTICLE,
} Hint;

// Tells the model of something that was dropped, guessed or not readable. Repeats are ignored.
void readingHint(Reading *reading, Hint hint);

// Each event and each byte of input is paid for already. This is for more work than that, in rough instructions.
void readingSpend(Reading *reading, int32_t instructions);

// An answer that is text goes straight into the call's page, which applies `offset` and the cap.

// Takes whole characters, any number of them. Returns false once the cap is passed.
bool readingWrite(Reading *reading, Span text);
// Takes back all that was written.
void readingRestart(Reading *reading);

// An answer that is made of items is given to script in parts.

enum { MAX_GIFTS = 8 };

// Has script take `text` under the mode's own number `part`, before the next event. The text has to lie in the block,
// and stay as it is until then. One event can give MAX_GIFTS; for more, the mode answers ANSWER_AGAIN.
void readingGive(Reading *reading, int32_t part, Span text);
// False if script has said that it has no room for more of this part, which is below 32.
bool readingWants(const Reading *reading, int32_t part);

// A tag's URL is resolved before its event comes, minding the page's `<base>`.

// Which tags have their URL resolved. A mode starts with none, and may change it at any event.
enum { RESOLVE_LINKS = 1 << 0, RESOLVE_IMAGES = 1 << 1, RESOLVE_CANONICAL = 1 << 2 };
void readingResolve(Reading *reading, uint32_t tags);

// Of EVENT_OPEN: the absolute URL of an `<a>`, `<area>`, `<img>` or canonical `<link>`. It is NO_SPAN for another
// scheme, a place on the same page, or a URL that is too long, which also raises the hint. It lies in the block.
Span readingUrl(Reading *reading);
// Of a `<meta>`: if it is the first to send a browser elsewhere, hints at that URL and returns it. Else NO_SPAN.
Span readingRefresh(Reading *reading);

// Holds from the next token on. A mode starts with TEXT_DECODED.
void readingSetTextForm(Reading *reading, TextForm form);
