// The mode that lists a page's links.
#pragma once
#include "markup-reading.h"

// A repeat is recognised among this many bytes of the latest URLs.
enum { REMEMBERED_BYTES = 4096 };

typedef struct {
  int32_t length;
  // A list, as in markup-list.h.
  uint8_t recent[REMEMBERED_BYTES];
} Links;

void linksStart(Reading *reading);
// Gives each URL as part 0.
Answer linksTake(Links *links, Reading *reading, const Event *event);
