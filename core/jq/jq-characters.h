// What `\s`, `\w` and `\d` mean, and which letters differ in case alone. jq knows all of Unicode. We know the common
// scripts and signs, and fail rather than guess about the rest.
#pragma once

#include "jq-heap.h"

bool jqIsSpace(int32_t code);
bool jqIsWordCharacter(Jq *jq, int32_t code);
bool jqIsDigit(Jq *jq, int32_t code);

int32_t jqUpperCase(Jq *jq, int32_t code);
// The same for letters that differ in case alone.
int32_t jqFoldCase(Jq *jq, int32_t code);

// Fails because nothing is known of this character, and gives false.
bool jqCannotJudge(Jq *jq, int32_t code);
