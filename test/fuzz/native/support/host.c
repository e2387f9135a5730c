// What core/base/host.h asks for, from the C library.
#include "../../../../core/base/host.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DIGITS = 17, MAX_PLAIN_EXPONENT = 20, MIN_PLAIN_EXPONENT = -6 };

int32_t hostFormatNumber(double value, char *text) {
  if (isnan(value)) return sprintf(text, "NaN");
  if (isinf(value)) return sprintf(text, value < 0 ? "-Infinity" : "Infinity");
  if (value == 0) return sprintf(text, "0");
  int decimals = -1;
  do sprintf(text, "%.*e", ++decimals, value);
  while (decimals < MAX_DIGITS - 1 && strtod(text, NULL) != value);
  char *mark = strchr(text, 'e');
  int exponent = atoi(mark + 1);
  if (exponent > MAX_PLAIN_EXPONENT || exponent < MIN_PLAIN_EXPONENT) {
    return (int32_t)(mark - text) + sprintf(mark, "e%+d", exponent);
  }
  if (decimals >= exponent) return sprintf(text, "%.*f", decimals - exponent, value);
  // A large whole number has its fewest digits, and then zeros.
  char *end = text;
  for (const char *at = text; at < mark; at++) {
    if (*at != '.') *end++ = *at;
  }
  return (int32_t)(end - text) + sprintf(end, "%0*d", exponent - decimals, 0);
}

double hostParseNumber(const char *text) {
  return strtod(text, NULL);
}
