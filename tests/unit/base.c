/* Tests of base/. */
#include "unit.h"

#include "base/elements.h"
#include "base/files.h"
#include "base/half.h"
#include "base/keys.h"
#include "base/names.h"
#include "base/random.h"
#include "base/statistics.h"

#include <errno.h>
#include <stdlib.h>

UNIT(every_half_survives_a_round_trip) {
  for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
    double value = half_to_double((uint16_t)bits);
    if ((bits & 0x7fff) > 0x7c00)
      assert_true(isnan(value));
    else
      assert_int_equal(half_from_double(value), bits);
  }
}

UNIT(halves_round_to_nearest_even) {
  for (uint16_t bits = 0; bits < 0x7bff; bits++) {
    double middle = (half_to_double(bits) + half_to_double(bits + 1)) / 2;
    assert_int_equal(half_from_double(middle), bits + (bits & 1));
    assert_int_equal(half_from_double(nextafter(middle, 0)), bits);
    assert_int_equal(half_from_double(nextafter(middle, 1e9)), bits + 1);
  }
  assert_int_equal(half_from_double(1), 0x3c00);
  assert_int_equal(half_from_double(65520), 0x7c00);
}

UNIT(random_bits_follow_splitmix64) {
  assert_int_equal(random_bits(0, 0), 0xe220a8397b1dcdafU);
  assert_int_equal(random_bits(0, 1), 0x6e789e6aa1b965f4U);
}

UNIT(hash_sees_every_bit) {
  unsigned char bytes[77] = {0};
  uint64_t clean = hash_bytes(0, bytes, sizeof bytes);
  for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
    bytes[bit / 8] = (unsigned char)(1U << bit % 8);
    assert_int_not_equal(hash_bytes(0, bytes, sizeof bytes), clean);
    bytes[bit / 8] = 0;
  }
}

UNIT(integers_wrap_when_stored) {
  int32_t stored[3];
  elements_store(CLS_INT32, stored, 0, 3, (const double[]){0x1p31, -5.9, 0x1p32 + 7});
  assert_memory_equal(stored, ((const int32_t[]){INT32_MIN, -5, 7}), sizeof stored);
}

UNIT(median_interval_uses_the_binomial_ranks) {
  static const size_t ranks[][2] = {{1, 1}, {5, 1}, {6, 1}, {10, 2}, {20, 6}, {100, 40}};
  double values[100];
  for (size_t at = 0; at < 100; at++)
    values[at] = (double)at + 1;
  for (size_t at = 0; at < CLS_LENGTH(ranks); at++) {
    interval found = median_interval(values, ranks[at][0]);
    assert_true(found.middle == ((double)ranks[at][0] + 1) / 2);
    assert_int_equal(found.low, ranks[at][1]);
    assert_int_equal(found.high, ranks[at][0] + 1 - ranks[at][1]);
  }
}

UNIT(median_interval_holds_the_true_median_95_times_in_100) {
  static const size_t counts[] = {6, 10, 33, 200, 1500};
  static double values[1500];
  for (size_t which = 0; which < CLS_LENGTH(counts); which++) {
    unsigned held = 0;
    for (uint64_t trial = 0; trial < 1000; trial++) {
      for (size_t at = 0; at < counts[which]; at++)
        values[at] = -log(1 - random_unit(random_bits(which, trial), at));
      sort_numbers(values, counts[which]);
      interval found = median_interval(values, counts[which]);
      held += found.low <= M_LN2 && M_LN2 <= found.high;
    }
    assert_in_range(held, 935, 995);
  }
}

UNIT(student_matches_the_tables) {
  assert_true(fabs(student_95(8) - 2.306) < 0.002);
  assert_true(fabs(student_95(30) - 2.042) < 0.002);
  assert_true(fabs(mean_interval((const double[]){1, 2, 3}, 3).high - 4.484) < 0.002);
}

UNIT(trimmed_interval_ignores_outliers_and_keeps_its_promise) {
  double disturbed[] = {1, 2, 3, 4, 900};
  interval found = trimmed_mean_interval(disturbed, 5);
  assert_true(fabs(found.middle - 3) < 1e-12 && fabs(found.high - (3 + 1.2 * 3.513)) < 0.002);
  unsigned held = 0;
  for (uint64_t trial = 0; trial < 2000; trial++) {
    double values[25];
    for (size_t at = 0; at < 25; at++) /* the logistic distribution, about 0 */
      values[at] = log(1 / random_unit(random_bits(7, trial), at) - 1);
    found = trimmed_mean_interval(values, 25);
    held += found.low <= 0 && 0 <= found.high;
  }
  assert_in_range(held, 1860, 1940);
}

static double parsed(cls_key_kind kind, const char *string) {
  failure error = {0};
  cls_value value = {NAN, NULL};
  key_parse(&(cls_key){.name = "key", .kind = kind, .maximum = 1e12}, string, &value, &error);
  return value.number;
}

UNIT(keys_read_units) {
  assert_true(parsed(CLS_INTEGER, "64 kib") == 65536);
  assert_true(parsed(CLS_INTEGER, "1e6") == 1e6);
  assert_true(parsed(CLS_INTEGER, "010") == 10);
  assert_true(parsed(CLS_SECONDS, "250MS") == 0.25);
  assert_true(parsed(CLS_FRACTION, "50 %") == 0.5);
  static const char *const wrong[] = {"", "0x10", "nan", "inf", "1.5", "-1", "1,5", "2ms", "1e13"};
  for (size_t at = 0; at < CLS_LENGTH(wrong); at++)
    assert_true(isnan(parsed(CLS_INTEGER, wrong[at])));
}

UNIT(unknown_names_get_the_nearest) {
  text message = {0};
  names_add_unknown(&message, "mode", "UAM", CLS_WORDS("map", "uma"));
  assert_string_equal(message.bytes, "unknown mode 'UAM'; did you mean 'uma'? Valid: map, uma");
  text_free(&message);
}

UNIT(control_characters_are_spelled_out) {
  text shown = {0};
  text_add_printable(&shown, "a\033[2J\xc2\x9b\xc3\xa9\n");
  assert_string_equal(shown.bytes, "a\\u001b[2J\\u009b\xc3\xa9\\n");
  text_free(&shown);
}

UNIT(files_past_the_limit_are_refused) {
  text contents = {0};
  assert_true(folder_create("a/b") && file_replace("a/b/file", "12345", 5));
  assert_false(folder_create("a/b/file"));
  assert_false(file_read("a/b/file", 4, &contents));
  assert_int_equal(errno, EFBIG);
  assert_true(file_read("a/b/file", 5, &contents));
  assert_string_equal(contents.bytes, "12345");
  text_free(&contents);
}
