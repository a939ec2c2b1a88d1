/* Reads sizes, and fits them to a benchmark's shape. */
#include "suite/size.h"

#include "base/keys.h"
#include "suite/keys.h"

static const struct {
  size_t rank;
  const char *shapes;
} kinds[] = {[CLS_SIZE_COUNT] = {1, "n"},
             [CLS_SIZE_BYTES] = {1, "n"},
             [CLS_SIZE_IMAGE] = {2, "n or HxW"},
             [CLS_SIZE_PRODUCT] = {3, "n or MxNxK"},
             [CLS_SIZE_NONE] = {0, "none"}};

const char *size_shapes(cls_size_kind kind) {
  return kinds[kind].shapes;
}

/* Copies the next extent, and moves past it; *rest is NULL after the last. */
static void take_extent(const char **rest, text *part) {
  size_t length = strcspn(*rest, "xX\xc3");
  const char *end = *rest + length;
  bool is_sign = strncmp(end, TIMES_SIGN, 2) == 0;
  if (*end && !is_sign && *end != 'x' && *end != 'X')
    end += strlen(end);
  text_clear(part);
  text_add_bytes(part, *rest, (size_t)(end - *rest));
  *rest = *end ? end + (is_sign ? 2 : 1) : NULL;
}

bool size_read(const char *string, double extents[MAX_RANK]) {
  text part = {0};
  bool fine = true;
  for (size_t at = 0; at < MAX_RANK; at++) {
    cls_value value = {0};
    if (fine && string) {
      take_extent(&string, &part);
      fine = key_read(&extent_key, text_string(&part), &value);
    }
    extents[at] = value.number;
  }
  text_free(&part);
  return fine && !string;
}

size_t size_rank(const double extents[MAX_RANK]) {
  return extents[2] != 0 ? 3 : extents[1] != 0 ? 2 : 1;
}

bool size_overflows(const double extents[MAX_RANK]) {
  uint64_t product = 1;
  for (size_t at = 0; at < size_rank(extents); at++)
    if (__builtin_mul_overflow(product, (uint64_t)extents[at], &product))
      return true;
  return product > UINT64_C(1) << 60;
}

bool size_fit(cls_size_kind kind, double extents[MAX_RANK]) {
  size_t rank = size_rank(extents);
  if (kind == CLS_SIZE_NONE || (rank != 1 && rank != kinds[kind].rank))
    return false;
  double fitted[MAX_RANK] = {0};
  for (size_t at = 0; at < kinds[kind].rank; at++)
    fitted[at] = extents[rank == 1 ? 0 : at];
  if (size_overflows(fitted))
    return false;
  memcpy(extents, fitted, sizeof fitted);
  return true;
}

void size_add(text *target, const double extents[MAX_RANK]) {
  for (size_t at = 0; at < size_rank(extents); at++)
    text_format(target, "%s%llu", at ? "x" : "", (unsigned long long)extents[at]);
}

void size_add_refusal(text *target, const cls_benchmark *benchmark, const char *string) {
  double extents[MAX_RANK];
  bool readable = size_read(string, extents);
  if (!readable && strchr(string, ','))
    key_add_refusal(target, &extent_key, string);
  else if (!readable)
    text_format(target,
                "'%.100s' is no size: write n, HxW or MxNxK with whole numbers from 1 to 2^53, "
                "such as 4096, 1080x1920 or 16M",
                string);
  else if (!benchmark || size_overflows(extents))
    text_format(target, "size %.100s is too large: its extents multiply to more than 2^60", string);
  else if (size_rank(extents) == 1)
    text_format(target,
                "size %.100s is too large for %s: n stands for every extent, and they "
                "multiply to more than 2^60",
                string, benchmark->name);
  else
    text_format(target, "the size of %s is %s, not %.100s", benchmark->name,
                size_shapes(benchmark->size_kind), string);
}
