// The mode that reads what a page says of itself. It answers at the end of the head if that has a title, or else at the
// end of the page.
#pragma once
#include "../text/text-flat.h"
#include "markup-reading.h"

// As in modules/read/markup/metadata.ts. A member is given as its key, a space and its value.
enum { METADATA_TITLE, METADATA_MEMBER };

enum { MAX_METADATA_TITLE = 300, MEMBERS_BYTES = 6000 };

typedef struct {
  FlatText flat;
  bool isInTitle, isInDrawing, isAnswering;
  uint16_t titleLength, membersLength;
  // While it answers: the rank of the members that are being given, and the place of the next.
  uint16_t rank, next;
  uint8_t title[MAX_METADATA_TITLE * UTF8_MAX_BYTES];
  // A list, as in markup-list.h.
  uint8_t members[MEMBERS_BYTES];
} Metadata;

void metadataStart(Reading *reading);
Answer metadataTake(Metadata *metadata, Reading *reading, const Event *event);
