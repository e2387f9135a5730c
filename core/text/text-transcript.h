// Writes a page's text. While the page is all but empty, its hidden text is written too, in case that is all there is.
// A copy of the visible text is kept meanwhile, to start again from if it is not.
#pragma once
#include "text-layout.h"

enum { TRANSCRIPT_COPY_BYTES = 1024 };

// All zeros is an empty one.
typedef struct {
  // The call's page has no room for more.
  bool isFull;
  bool hasVisible;
  // The visible text says that it waits for a script.
  bool isPlaceholder;
  // The copy lacks some of the visible text, so hidden text could no longer be taken back.
  bool isCopyShort;
  uint8_t lastPart;
  uint8_t hiddenWords;
  // Outside links, and only until there are enough.
  uint16_t visibleCharacters;
  // Only until there are more than could be visible.
  uint16_t hiddenCharacters;
  uint16_t copyLength;
  uint8_t copy[TRANSCRIPT_COPY_BYTES];
} Transcript;

// The context of the two readers.
typedef struct {
  Transcript *transcript;
  Reading *reading;
} Transcriber;

extern const BlockReader transcriptVisible, transcriptHidden;

// Little has been visible so far.
bool transcriptIsSparse(const Transcript *transcript);
// Settles what a sparse page's answer is, and returns true if that has hidden text.
bool transcriptFinish(Transcriber *transcriber);
