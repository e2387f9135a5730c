#include "text-transcript.h"

// A page with less text outside links is all but empty.
enum { ENOUGH_CHARACTERS = 200 };
// Beside visible text, hidden text of fewer words is a label, or a plea to turn scripts on.
enum { ENOUGH_HIDDEN_WORDS = 8 };

typedef enum { PART_NONE, PART_VISIBLE, PART_HIDDEN } Part;

bool transcriptIsSparse(const Transcript *transcript) {
  return transcript->visibleCharacters < ENOUGH_CHARACTERS;
}

static void takeBackHidden(Transcriber *transcriber) {
  Transcript *transcript = transcriber->transcript;
  if (transcript->hiddenCharacters == 0) return;
  transcript->hiddenCharacters = transcript->hiddenWords = 0;
  readingRestart(transcriber->reading);
  transcript->isFull = !readingWrite(transcriber->reading, (Span){transcript->copy, transcript->copyLength});
}

// Writes text that may yet be taken back, and so cannot be what fills the page. A blank line parts visible from hidden.
static void writeTentative(Transcriber *transcriber, Part part, Span text, bool isGap) {
  Part last = transcriber->transcript->lastPart;
  transcriber->transcript->lastPart = (uint8_t)part;
  if (last != part && last != PART_NONE) readingWrite(transcriber->reading, SPAN("\n\n"));
  if (last == part || !isGap) readingWrite(transcriber->reading, text);
}

static void addVisible(Transcriber *transcriber, Span text, bool isGap) {
  Transcript *transcript = transcriber->transcript;
  if (!transcript->isCopyShort) {
    transcript->isCopyShort =
        !transcriptIsSparse(transcript) || transcript->copyLength + text.length > TRANSCRIPT_COPY_BYTES;
    if (transcript->isCopyShort) {
      takeBackHidden(transcriber);
    } else {
      memcpy(transcript->copy + transcript->copyLength, text.bytes, (size_t)text.length);
      transcript->copyLength += (uint16_t)text.length;
    }
  }
  if (transcript->hiddenCharacters > 0)
    writeTentative(transcriber, PART_VISIBLE, text, isGap);
  else if (!readingWrite(transcriber->reading, text))
    transcript->isFull = true;
  transcript->lastPart = PART_VISIBLE;
}

static void beginVisible(void *context, Span gap, Kind kind) {
  (void)kind;
  if (((Transcriber *)context)->transcript->hasVisible) addVisible(context, gap, true);
}

static void writeVisible(void *context, Span text, Role role) {
  Transcript *transcript = ((Transcriber *)context)->transcript;
  if (transcriptIsSparse(transcript)) {
    if (role == ROLE_WORDS) transcript->visibleCharacters += (uint16_t)spanCharacters(text);
    if (isWords(role) && (spanHas(text, "loading") || spanHas(text, "javascript"))) transcript->isPlaceholder = true;
  }
  transcript->hasVisible = true;
  addVisible(context, text, false);
}

static void beginHidden(void *context, Span gap, Kind kind) {
  (void)kind;
  writeTentative(context, PART_HIDDEN, gap, true);
}

// Whether a byte leads a character from U+3000 to U+D7FF, where those of Chinese, Japanese and Korean are.
static bool beginsIdeograph(uint8_t byte) {
  return byte >= 0xe3 && byte <= 0xed;
}

// Chinese and Japanese have no spaces, so there a run of characters counts as that many words.
static void countHiddenWords(Transcript *transcript, Span text) {
  for (int32_t at = 0, run = 0; at < text.length && transcript->hiddenWords < ENOUGH_HIDDEN_WORDS; at++) {
    uint8_t byte = text.bytes[at];
    if (utf8IsContinuation(byte)) continue;
    run = beginsIdeograph(byte) ? run + 1 : 0;
    if (run == ENOUGH_HIDDEN_WORDS)
      transcript->hiddenWords = ENOUGH_HIDDEN_WORDS;
    else if (byte == ' ')
      transcript->hiddenWords++;
  }
}

static void writeHidden(void *context, Span text, Role role) {
  Transcript *transcript = ((Transcriber *)context)->transcript;
  if (transcript->hiddenCharacters < ENOUGH_CHARACTERS) transcript->hiddenCharacters += (uint16_t)spanCharacters(text);
  if (role == ROLE_WORDS) countHiddenWords(transcript, text);
  writeTentative(context, PART_HIDDEN, text, false);
}

const BlockReader transcriptVisible = {.begin = beginVisible, .write = writeVisible};
const BlockReader transcriptHidden = {.begin = beginHidden, .write = writeHidden};

bool transcriptFinish(Transcriber *transcriber) {
  const Transcript *transcript = transcriber->transcript;
  bool isEnough = transcript->hiddenWords >= ENOUGH_HIDDEN_WORDS || !transcript->hasVisible;
  if (isEnough && transcript->hiddenCharacters > transcript->visibleCharacters) return true;
  takeBackHidden(transcriber);
  return false;
}
