#include "markup-tree.h"

// What follows the closing of elements.
enum {
  THEN_NEXT_TOKEN,
  THEN_OPEN,
  // The element that was just opened has no content.
  THEN_CLOSE_EMPTY,
  THEN_TEXT,
  THEN_END,
};

static bool isXml(const Tree *tree) {
  return tree->tokenizer.language == LANGUAGE_XML;
}

static Kind kindAt(const Tree *tree, int32_t depth) {
  return isXml(tree) ? 0 : elementKind(tree->elements[depth]);
}

static Span nameOf(const Tokenizer *token) {
  return (Span){token->name, token->nameLength};
}

static uint16_t hashOfName(const Tree *tree) {
  const Tokenizer *token = &tree->tokenizer;
  if (token->element != ELEMENT_UNKNOWN && !isXml(tree)) return 0;
  uint32_t hash = spanHash(nameOf(token));
  return (uint16_t)(hash ^ hash >> 16);
}

static bool isNamesake(const Tree *tree, int32_t depth, uint16_t hash) {
  return tree->elements[depth] == tree->tokenizer.element && tree->hashes[depth] == hash;
}

// The depth of the innermost open element of a wanted kind, unless one of the fence's kinds is inside it.
static int32_t nearest(Tree *tree, Kind wanted, Kind fence) {
  for (int32_t depth = tree->depth - 1; depth >= 0; depth--) {
    tree->visits++;
    Kind kind = elementKind(tree->elements[depth]);
    if (kind & (wanted | fence)) return kind & wanted ? depth : NO_DEPTH;
  }
  return NO_DEPTH;
}

// The depth of the outermost open element that the start of this kind ends.
static int32_t endedBy(Tree *tree, Kind kind) {
  if (kind & (KIND_ANCHOR | KIND_OPTION)) return nearest(tree, kind & (KIND_ANCHOR | KIND_OPTION), KIND_BLOCK);
  if (!(kind & KIND_BLOCK)) return NO_DEPTH;
  int32_t depth = nearest(tree, KIND_PARAGRAPH | (kind & KIND_HEADING), KIND_BLOCK);
  if (kind & KIND_ITEM) return smaller(depth, nearest(tree, KIND_ITEM, KIND_LIST | KIND_CELL));
  if (!(kind & (KIND_CELL | KIND_ROW | KIND_ROW_GROUP))) return depth;
  depth = smaller(depth, nearest(tree, KIND_CELL, KIND_TABLE | KIND_ROW));
  if (!(kind & KIND_CELL)) depth = smaller(depth, nearest(tree, KIND_ROW, KIND_TABLE));
  return kind & KIND_ROW_GROUP ? smaller(depth, nearest(tree, KIND_ROW_GROUP, KIND_TABLE)) : depth;
}

static bool endsHead(const Tree *tree) {
  if (tree->depth == 0 || tree->depth > 2 || tree->elements[tree->depth - 1] != ELEMENT_HEAD || isXml(tree))
    return false;
  return spanIndexIn(nameOf(&tree->tokenizer), "base link meta noscript script style template title") < 0;
}

static void planStartTag(Tree *tree) {
  const Tokenizer *token = &tree->tokenizer;
  int32_t target = smaller(tree->depth - endsHead(tree), endedBy(tree, token->kind));
  if (target == MAX_DEPTH && tree->isSkipping) {
    // Flattening could end the declined element early.
    if (isNamesake(tree, tree->skipped, hashOfName(tree)) && !(token->kind & KIND_VOID)) tree->unrecorded++;
    return;
  }
  tree->target = (uint8_t)(target == MAX_DEPTH ? FLATTENED_DEPTH : target);
  tree->phase = THEN_OPEN;
}

static void planEndTag(Tree *tree) {
  Tokenizer *token = &tree->tokenizer;
  Kind kind = token->kind;
  uint16_t hash = hashOfName(tree);
  if (kind & KIND_ROOT) return;
  if (tree->unrecorded > 0 && isNamesake(tree, tree->skipped, hash)) {
    tree->unrecorded--;
    return;
  }
  Kind fence = kind & KIND_TABLE ? 0 : kind & (KIND_ROW_GROUP | KIND_ROW | KIND_CELL) ? KIND_TABLE : KIND_CELL;
  for (int32_t depth = tree->depth - 1; depth >= 0; depth--) {
    tree->visits++;
    if (isNamesake(tree, depth, hash) || kindAt(tree, depth) & kind & KIND_HEADING) {
      tree->target = (uint8_t)depth;
      return;
    }
    if (kindAt(tree, depth) & fence) break;
  }
  // Browsers read these stray end tags as an empty paragraph and a line break.
  if (isXml(tree) || (token->element != ELEMENT_P && token->element != ELEMENT_BR)) return;
  token->length = token->nameLength;
  planStartTag(tree);
}

static void indexAttributes(Tree *tree, Buffer room) {
  Tokenizer *token = &tree->tokenizer;
  EntityPlace place = isXml(tree) ? PLACE_XML : PLACE_ATTRIBUTE;
  attributesIndex(&tree->attributes, (Buffer){room.bytes, token->length}, token->textForm == TEXT_DECODED, place);
  // A browser shows a declarative shadow root with no script.
  if (token->element == ELEMENT_TEMPLATE && tree->attributes.values[ATTRIBUTE_SHADOWROOTMODE].start)
    token->kind &= ~(Kind)KIND_SILENT;
}

static bool readToken(Tree *tree, Buffer room, Span *input, bool isEnded) {
  Tokenizer *token = &tree->tokenizer;
  token->ignoresText = tree->isSkipping;
  switch (tokenizerNext(token, room, input, isEnded)) {
    case TOKEN_NONE: return false;
    case TOKEN_TEXT: tree->phase = THEN_TEXT; break;
    case TOKEN_START_TAG: planStartTag(tree); break;
    case TOKEN_END_TAG: planEndTag(tree); break;
    case TOKEN_END:
      tree->target = 0;
      tree->phase = THEN_END;
      break;
  }
  if (tree->phase == THEN_OPEN && !(tree->isSkipping && tree->skipped < tree->target)) {
    indexAttributes(tree, room);
  }
  return true;
}

static void describeClose(const Tree *tree, Event *event) {
  const Tokenizer *token = &tree->tokenizer;
  int32_t depth = tree->depth - 1;
  bool isOwnTag = token->type == TOKEN_END_TAG && tree->phase == THEN_NEXT_TOKEN && depth == tree->target &&
                  tree->elements[depth] == token->element;
  bool isEmpty = tree->phase == THEN_CLOSE_EMPTY;
  event->type = EVENT_CLOSE;
  event->depth = depth;
  event->element = tree->elements[depth];
  event->kind = isEmpty ? token->kind : kindAt(tree, depth);
  event->name = isOwnTag || isEmpty ? nameOf(token) : NO_SPAN;
  event->isCutOff = tree->phase == THEN_END;
}

static void describe(const Tree *tree, Buffer room, Event *event) {
  const Tokenizer *token = &tree->tokenizer;
  Span content = {room.bytes, token->length};
  *event = (Event){.type = EVENT_END, .depth = tree->depth, .attributes = &tree->attributes};
  if (tree->depth > tree->target)
    describeClose(tree, event);
  else if (tree->phase == THEN_TEXT) {
    event->type = EVENT_TEXT;
    event->text = content;
  } else if (tree->phase == THEN_OPEN) {
    event->type = EVENT_OPEN;
    event->element = token->element;
    event->kind = token->kind;
    event->name = nameOf(token);
    event->source = content;
    event->lost = token->tag.lost;
  }
  // What stands in two elements of XML is two values.
  if (isXml(tree)) event->kind |= KIND_BLOCK;
}

bool treeEvent(Tree *tree, Buffer room, Span *input, bool isEnded, Event *event) {
  for (;;) {
    if (tree->depth == tree->target && tree->phase == THEN_NEXT_TOKEN) {
      if (!readToken(tree, room, input, isEnded)) return false;
    } else if (tree->isSkipping)
      treePass(tree, false);
    else {
      describe(tree, room, event);
      return true;
    }
  }
}

static void push(Tree *tree, bool isDeclined) {
  const Tokenizer *token = &tree->tokenizer;
  if (isDeclined) {
    tree->isSkipping = true;
    tree->skipped = tree->depth;
  }
  tree->elements[tree->depth] = token->element;
  tree->hashes[tree->depth++] = hashOfName(tree);
  if (token->kind & KIND_VOID || token->type == TOKEN_END_TAG)
    tree->phase = THEN_CLOSE_EMPTY;
  else {
    tree->target = tree->depth;
    tree->phase = THEN_NEXT_TOKEN;
  }
}

static void pop(Tree *tree) {
  if (--tree->depth == tree->skipped) {
    tree->isSkipping = false;
    tree->unrecorded = 0;
  }
  if (tree->phase == THEN_CLOSE_EMPTY) tree->phase = THEN_NEXT_TOKEN;
}

void treePass(Tree *tree, bool isDeclined) {
  if (tree->depth > tree->target)
    pop(tree);
  else if (tree->phase == THEN_OPEN)
    push(tree, isDeclined);
  else if (tree->phase == THEN_TEXT)
    tree->phase = THEN_NEXT_TOKEN;
}
