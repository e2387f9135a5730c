// Looks through a document, piece by piece, for the charset that it declares for itself.
#pragma once
#include "bytes.h"

enum { MAX_LABEL_BYTES = 40 };

// All zeros at the start of a document.
typedef struct {
  // In lower case.
  uint8_t label[MAX_LABEL_BYTES];
  uint8_t state;
  // How much has come of the word that is being matched, or of the label.
  uint8_t matched;
  bool isXml;
} Declaration;

// `block` is a Declaration. Gives the length of its label once that is whole, and until then 0.
int32_t declarationFind(Buffer block, Input input);
