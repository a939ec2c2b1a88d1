/* Parses and formats the values of keys. */
#include "base/keys.h"

#include "base/names.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
  cls_key_kind kind;
  const char *const *strings;
  double factor;
} unit;

static const unit units[] = {
    {CLS_INTEGER, CLS_WORDS("B"), 1},
    {CLS_INTEGER, CLS_WORDS("K", "Ki", "KB", "KiB"), 0x1p10},
    {CLS_INTEGER, CLS_WORDS("M", "Mi", "MB", "MiB"), 0x1p20},
    {CLS_INTEGER, CLS_WORDS("G", "Gi", "GB", "GiB"), 0x1p30},
    {CLS_INTEGER, CLS_WORDS("T", "Ti", "TB", "TiB"), 0x1p40},
    {CLS_SECONDS, CLS_WORDS("us"), 1e-6},
    {CLS_SECONDS, CLS_WORDS("ms"), 1e-3},
    {CLS_SECONDS, CLS_WORDS("s", "sec"), 1},
    {CLS_SECONDS, CLS_WORDS("m", "min"), 60},
    {CLS_SECONDS, CLS_WORDS("h"), 3600},
    {CLS_FRACTION, CLS_WORDS("%"), 0.01},
    {CLS_FREQUENCY, CLS_WORDS("fps", "Hz"), 1},
};

/* Pairs of words: one for 0, then one for 1. */
static const char *const switch_words[] = {"false", "true", "no", "yes", "off", "on", NULL};

size_t keys_count(const cls_key *keys) {
  size_t count = 0;
  while (keys && keys[count].name)
    count++;
  return count;
}

int keys_find(const cls_key *keys, const char *name) {
  for (int at = 0; keys && keys[at].name; at++)
    if (strcasecmp(keys[at].name, name) == 0)
      return at;
  return -1;
}

void key_units(cls_key_kind kind, const char *strings[MAX_UNITS + 1]) {
  size_t count = 0;
  for (size_t at = 0; at < CLS_LENGTH(units); at++)
    for (const char *const *each = units[at].strings; units[at].kind == kind && *each; each++)
      strings[count++] = *each;
  strings[count] = NULL;
}

/* Whole numbers that strtod would change: 10.000 is ten thousand in much of the world, and
   2^53 + 1 rounds into range. */
static bool is_misread(const char *string, size_t length, double number) {
  return (length > 4 && strncmp(string + length - 4, ".000", 4) == 0) ||
         (number == 0x1p53 && strtoull(string, NULL, 10) > UINT64_C(1) << 53);
}

/* NaN for anything but a decimal number with one of the kind's units. */
static double parse_number(cls_key_kind kind, const char *string) {
  char *end = NULL;
  double number = strtod(string, &end);
  size_t length = (size_t)(end - string);
  if (length == 0 || length > strspn(string, " +-.0123456789eE")) /* hexadecimal, inf, nan */
    return NAN;
  if (kind == CLS_INTEGER && is_misread(string, length, number))
    return NAN;
  char suffix[8], extra = 0;
  if (!end[strspn(end, " ")])
    return number;
  if (sscanf(end, " %7s %c", suffix, &extra) != 1)
    return NAN;
  for (size_t at = 0; at < CLS_LENGTH(units); at++)
    if (units[at].kind == kind && names_find(units[at].strings, suffix) >= 0)
      return number * units[at].factor;
  return NAN;
}

static bool accepts(const cls_key *key, double number) {
  if (!(number >= key->minimum && number <= key->maximum))
    return false;
  if (key->kind != CLS_INTEGER)
    return true;
  int exponent = 0;
  return number == floor(number) && (key->rule != CLS_ODD || fmod(number, 2) != 0) &&
         (key->rule != CLS_POWER_OF_TWO || number == 0 || frexp(number, &exponent) == 0.5);
}

bool key_is_switch(const cls_key *key) {
  return key->kind == CLS_INTEGER && key->minimum == 0 && key->maximum == 1;
}

bool key_read(const cls_key *key, const char *string, cls_value *value) {
  int word = names_find(key->words, string);
  if (word >= 0) {
    *value = (cls_value){word, key->words[word]};
    return true;
  }
  int truth = key_is_switch(key) ? names_find(switch_words, string) : -1;
  double number = truth >= 0 ? truth % 2 : parse_number(key->kind, string);
  if (key->kind == CLS_WORD || !accepts(key, number))
    return false;
  *value = (cls_value){number + 0.0, NULL}; /* adding 0 turns -0 into 0 */
  return true;
}

bool key_is_default(const cls_key *key, cls_value value) {
  cls_value usual;
  if (!key->fallback || !key_read(key, key->fallback, &usual))
    return false;
  if (usual.word || value.word)
    return usual.word && value.word && strcmp(usual.word, value.word) == 0;
  return usual.number == value.number;
}

/* Adds what the key accepts, for help: "odd, 1 to 63", "all or row". */
static void key_add_range(text *target, const cls_key *key) {
  static const char *const integers[] = {"a whole number", "an odd number", "a power of two"};
  if (key->kind == CLS_WORD) {
    text_add(target, "one of ");
  } else if (key->kind == CLS_SECONDS) {
    text_format(target, "a time from %gs to %gs", key->minimum, key->maximum);
  } else if (key->kind == CLS_FRACTION) {
    text_format(target, "a share from %g%% to %g%%", 100 * key->minimum, 100 * key->maximum);
  } else {
    text_format(target, "%s from %.16g to %.16g",
                key->kind == CLS_INTEGER ? integers[key->rule] : "a number", key->minimum,
                key->maximum);
  }
  if (key->kind != CLS_WORD && key->words)
    text_add(target, ", or ");
  names_join(target, key->words);
}

void key_add_refusal(text *target, const cls_key *key, const char *string) {
  if (strchr(string, ',')) {
    text_format(target, "%s '%.100s' has a comma: write %sseveral values in brackets, as [a, b]",
                key->name, string,
                key->kind == CLS_WORD ? ""
                                      : "decimals with a point, thousands with no separator, and ");
  } else if (key->kind == CLS_WORD) {
    names_add_unknown(target, key->name, string, key->words);
  } else {
    text_format(target, "%s must be ", key->name);
    key_add_range(target, key);
    text_format(target, ", not '%.100s'", string);
  }
}

bool key_parse(const cls_key *key, const char *string, cls_value *value, failure *error) {
  if (key_read(key, string, value))
    return true;
  text message = {0};
  key_add_refusal(&message, key, string);
  fail(error, "%s", text_string(&message));
  text_free(&message);
  return false;
}

void key_add_value(text *target, cls_value value) {
  if (value.word) {
    text_add(target, value.word);
  } else if (value.number == floor(value.number) && fabs(value.number) <= 0x1p53) {
    text_format(target, "%lld", (long long)value.number);
  } else {
    char string[32];
    for (int digits = 15; digits <= 17;
         digits++) { /* the fewest digits that read back as the same number */
      snprintf(string, sizeof string, "%.*g", digits, value.number);
      if (strtod(string, NULL) == value.number)
        break;
    }
    text_add(target, string);
  }
}

void keys_add_pairs(text *target, const cls_key *keys, const cls_value *values, uint64_t chosen) {
  size_t count = keys_count(keys);
  for (const char *separator = "";; separator = " ") {
    size_t first = count;
    for (size_t at = 0; at < count; at++)
      if ((chosen >> at & 1) && (first == count || strcmp(keys[at].name, keys[first].name) < 0))
        first = at;
    if (first == count)
      return;
    chosen &= ~(UINT64_C(1) << first);
    text_format(target, "%s%s=", separator, keys[first].name);
    key_add_value(target, values[first]);
  }
}

void key_add_help(text *target, const cls_key *key) {
  if (key->help)
    text_format(target, "%s: ", key->help);
  key_add_range(target, key);
  if (key->fallback)
    text_format(target, " (default: %s)", key->fallback);
}
