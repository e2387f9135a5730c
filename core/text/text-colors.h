// Finds the colours in a style sheet, or in a `style` attribute.
#pragma once
#include "../markup/markup-span.h"

enum { MAX_COLOR_BYTES = 38 };

// The first hex colour that is not an id in a selector, or call of a colour function; else NO_SPAN.
Span colorFind(Span css);
