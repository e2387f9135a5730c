// What the tree gives a mode. Elements come properly nested, and the events are the same however the input was split.
#pragma once
#include "markup-attributes.h"
#include "markup-elements.h"

enum {
  MAX_DEPTH = 96,
  // In place of a depth: no such element is open.
  NO_DEPTH = MAX_DEPTH,
  // At MAX_DEPTH the elements from here on are closed, which leaves room to understand the markup that follows.
  FLATTENED_DEPTH = 64,
  // The longest text of one event.
  MAX_TEXT_BYTES = 1024,
};

// What a tag loses when it is too long.
enum {
  // The middle of a value, in whose place an ellipsis stands.
  LOST_MIDDLE = 1 << 0,
  // Its last attributes, when it has no long value left.
  LOST_ATTRIBUTES = 1 << 1,
};

// How text comes. In the other forms than the first, attributes are not decoded either.
typedef enum {
  TEXT_DECODED,
  // With its character references as they were written.
  TEXT_UNDECODED,
  // With the marks round its CDATA sections too.
  TEXT_AS_SENT,
} TextForm;

typedef enum {
  EVENT_OPEN,
  // Every element that is opened and not declined is closed, void ones too.
  EVENT_CLOSE,
  EVENT_TEXT,
  // The last event, after every element has been closed.
  EVENT_END,
} EventType;

// Its spans are valid until the mode has answered.
typedef struct {
  EventType type;
  // Of EVENT_OPEN and EVENT_CLOSE. The outermost element has depth 0.
  Element element;
  Kind kind;
  int32_t depth;
  // In lower case, and cut if it is long. It is absent from an EVENT_CLOSE that no end tag of that name has caused.
  Span name;
  // Of EVENT_OPEN: all between the brackets. It is as long as the name if the tag has no attributes.
  // The values of the known attributes have been decoded where they lie.
  Span source;
  // Of EVENT_OPEN: LOST bits.
  uint32_t lost;
  // Of EVENT_CLOSE: the input ended with this element open.
  bool isCutOff;
  const AttributeIndex *attributes;
  // Of EVENT_TEXT: whole characters, never none. Character references are decoded, a line break is one line feed, and
  // no other control character is left but the tab.
  Span text;
} Event;

// A mode's answer to an event.
typedef enum {
  ANSWER_TAKEN,
  // To EVENT_OPEN: the mode hears nothing more of this element, not even its end.
  ANSWER_DECLINED,
  // The mode is given the same event again, once script has taken what it gave and there is fuel.
  ANSWER_AGAIN,
  // The mode wants no more events, not even EVENT_END.
  ANSWER_FINISHED,
} Answer;

// Of EVENT_OPEN: the value with its references decoded, or NO_SPAN. It may hold control characters.
static inline Span eventAttribute(const Event *event, Attribute attribute) {
  uint16_t start = event->attributes->values[attribute].start;
  return start ? (Span){event->source.bytes + start, event->attributes->values[attribute].length} : NO_SPAN;
}

// Of EVENT_OPEN: whether one of its values has lost its middle.
static inline bool eventHasCut(const Event *event, Span value) {
  return event->lost & LOST_MIDDLE && spanFind(value, ELLIPSIS) >= 0;
}

// Of EVENT_OPEN: whether the element's attributes say that a reader would not see it.
bool eventIsHidden(const Event *event);
