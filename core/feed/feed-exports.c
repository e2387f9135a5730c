// An Item as script uses it, to read a JSON Feed.
#include "../base/export.h"
#include "feed-item.h"

static int32_t feedItemBytes(void) {
  return sizeof(Item);
}

// Gives where a field's text lies in the item and, 16 bits higher, its length. The field is then empty.
static int32_t feedTakeField(Item *item, Field field) {
  Span text = itemText(item, field);
  itemClear(item, field);
  return (int32_t)(text.bytes - (const uint8_t *)item) | text.length << 16;
}

static int32_t feedCloseField(Item *item) {
  itemClose(item);
  return 0;
}

#define ITEM(index) ((Item *)BUFFER(index).bytes)

EXPORT(feedItemBytes, )
EXPORT(itemOpen, ITEM(0), (Field)INTEGER(1), INTEGER(2), INTEGER(3) ? FORMAT_HTML : 0)
EXPORT(itemAdd, ITEM(0), INPUT(1))
EXPORT(feedCloseField, ITEM(0))
EXPORT(feedTakeField, ITEM(0), (Field)INTEGER(1))
