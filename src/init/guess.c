/* Judges integers by the words in their names, and the range by the work-item functions in use. */
#include "init/guess.h"

#include "base/names.h"
#include "init/source_text.h"

#include <clsuite.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_COUNT = 4096, USUAL_SIDE = 64, USUAL_LAYERS = 4, USUAL_GROUP = 64, USUAL_TILE = 16 };

/* Where a name has words of several meanings, the first here counts: row_offset is an offset. */
typedef enum {
  MEANS_OFFSET,
  MEANS_PADDING,
  MEANS_PITCH,
  MEANS_STRIDE,
  MEANS_FACTOR,
  MEANS_WIDTH,
  MEANS_HEIGHT,
  MEANS_COUNT,
  MEANS_NOTHING
} meaning;

static const char *const *const words_of[MEANS_NOTHING] = {
    [MEANS_OFFSET] = CLS_WORDS("offset", "offs", "off", "ofs", "start", "begin", "first", "base",
                               "origin", "index", "idx", "shift", "nb"),
    [MEANS_PADDING] = CLS_WORDS("pad", "padding", "radius", "halo", "border", "margin"),
    [MEANS_PITCH] = CLS_WORDS("pitch", "ld", "lda", "ldb", "ldc"),
    [MEANS_STRIDE] = CLS_WORDS("stride", "step"),
    [MEANS_FACTOR] =
        CLS_WORDS("kernel", "filter", "mask", "window", "taps", "tile", "block", "group", "groups",
                  "local", "batch", "batches", "channel", "channels", "iterations", "iters",
                  "steps", "per", "depth", "layers", "slices"),
    [MEANS_WIDTH] = CLS_WORDS("width", "w", "cols", "columns", "ncols", "nx", "k"),
    [MEANS_HEIGHT] = CLS_WORDS("height", "h", "rows", "nrows", "ny", "m"),
    [MEANS_COUNT] = CLS_WORDS("n", "len", "length", "count", "size", "num", "numel", "total",
                              "elements", "elems", "nelem", "nelems", "items", "dim", "end")};

/* Words are parted by underscores, digits and the capitals of camelCase. */
static meaning meaning_of(const char *name) {
  meaning found = strcasestr(name, "offset") ? MEANS_OFFSET : MEANS_NOTHING; /* as in offsetd */
  while (*name) {
    int length = 1;
    while (isalpha((unsigned char)name[0]) && isalpha((unsigned char)name[length]) &&
           !(islower((unsigned char)name[length - 1]) && isupper((unsigned char)name[length])))
      length++;
    char word[IDENTIFIER_BYTES];
    snprintf(word, sizeof word, "%.*s", length, name);
    for (meaning each = 0; each < found; each++)
      if (names_find(words_of[each], word) >= 0)
        found = each;
    name += length;
  }
  return found;
}

/* 0 if the text asks for no work-item's position. */
static size_t dimensions_used(const char *code) {
  for (size_t axis = 3; axis > 0; axis--) {
    for (const char *const *kind = CLS_WORDS("global", "group", "local"); *kind; kind++) {
      char call[32];
      snprintf(call, sizeof call, "get_%s_id(%zu", *kind, axis - 1);
      if (strstr(code, call))
        return axis;
    }
  }
  return 0;
}

static void survey_argument(range_guess *range, const declared_argument *argument) {
  if (argument->kind == DECLARED_VALUE && argument->element && !cls_is_float(argument->element)) {
    meaning named = meaning_of(argument->name);
    /* A lone k is more often a factor than a matrix's extent. */
    range->has_sides |= named == MEANS_HEIGHT || (named == MEANS_WIDTH && argument->name[1]);
    range->has_padding |= named == MEANS_PADDING;
  }
  range->is_square |= argument->image >= CLS_IMAGE_2D;
  if (argument->image > CLS_IMAGE_2D)
    range->layers = USUAL_LAYERS;
}

static void choose_group(range_guess *range, const kernel_signature *signature, const char *body) {
  bool depends_on_group = strstr(body, "get_local_") || strstr(body, "get_group_id");
  for (size_t at = 0; at < signature->count; at++)
    depends_on_group |= signature->arguments[at].kind == DECLARED_LOCAL;
  memcpy(range->group, signature->required_group, sizeof range->group);
  if (range->group[0] || !depends_on_group)
    return;
  bool is_flat = range->dimensions == 1;
  size_t side = is_flat ? USUAL_GROUP : USUAL_TILE;
  while (side > 1 && side * (is_flat ? 1 : side) > signature->group_limit)
    side /= 2;
  memcpy(range->group, (size_t[]){side, is_flat ? 1 : side, 1}, sizeof range->group);
}

range_guess guess_range(const kernel_signature *signature, const char *source, const char *body) {
  range_guess range = {.dimensions = dimensions_used(body), .layers = 1};
  if (!range.dimensions) /* a function or a macro asks in its place */
    range.dimensions = (size_t)cls_max(1, dimensions_used(source));
  for (size_t axis = range.dimensions; axis < 3; axis++)
    if (signature->required_group[axis] > 1)
      range.dimensions = axis + 1;
  for (size_t at = 0; at < signature->count; at++)
    survey_argument(&range, &signature->arguments[at]);
  range.is_square |= range.has_sides || range.dimensions > 1;
  range.takes_rows = range.dimensions == 1 && range.has_sides && source_find(body, "for(") &&
                     !strstr(body, "get_group_id") && !strstr(body, "get_global_size");
  choose_group(&range, signature, body);
  /* The range must be a whole number of groups, and no work-item may lie outside the data. */
  uint64_t across = cls_max(1, range.group[0]), down = cls_max(1, range.group[1]);
  range.extent = (size_t)cls_round_up(range.is_square ? USUAL_SIDE : USUAL_COUNT, across);
  while (range.extent % down)
    range.extent += (size_t)across;
  range.layers = (size_t)cls_round_up(range.layers, cls_max(1, range.group[2]));
  return range;
}

/* In a square, a lone count such as the n of a matrix product is the length of a side. */
static value_guess guess_count(const range_guess *range, const char *name) {
  return range->is_square && (!range->has_sides || !name[1])
             ? (value_guess){"w", "the length of a side"}
             : (value_guess){"n", "the number of elements"};
}

value_guess guess_value(const range_guess *range, const char *name, cls_type type) {
  static const value_guess one = {"1", "a small value, to stay in bounds"};
  static const value_guess pitch = {"w", "the elements from one row to the next"};
  if (cls_is_float(type))
    return (value_guess){"0.5", "any value"};
  meaning named = meaning_of(name);
  if (named == MEANS_OFFSET || named == MEANS_PADDING)
    return (value_guess){"0", "0, to stay in bounds"};
  if (cls_type_bytes(type) == 1) /* too narrow for an extent */
    return one;
  if (named == MEANS_COUNT)
    return guess_count(range, name);
  if (!range->is_square)
    return one;
  if (named == MEANS_PITCH || (named == MEANS_STRIDE && !range->has_padding))
    return pitch;
  if (named == MEANS_WIDTH || named == MEANS_HEIGHT)
    return named == MEANS_WIDTH ? (value_guess){"w", "the width"}
                                : (value_guess){"h", "the height"};
  return one;
}
