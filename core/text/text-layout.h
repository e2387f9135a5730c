// Lays a page's elements out as paragraphs, headings, list items, table rows and code.
#pragma once
#include "text-typesetter.h"

void layoutStart(Layout *layout, LayoutStore *store, Style style);
bool layoutIsIdle(const Layout *layout, const LayoutStore *store);
void layoutTake(Typesetter *setter, const Event *event);
