/* Tests of writing results and reading them back. */
#include "unit.h"

#include "base/files.h"
#include "base/random.h"
#include "results/csv_read.h"
#include "results/csv_write.h"

#include <math.h>
#include <string.h>

enum { ROWS = 6 };

static const column free_text[] = {COLUMN_LABEL,         COLUMN_REASON, COLUMN_WARNINGS,
                                   COLUMN_BUILD_OPTIONS, COLUMN_DEVICE, COLUMN_SUITE};

static const char *hostile_text(uint64_t stream, arena *pool) {
  static const char *const pieces[] = {"\"", "\"\"", ",",   ";",        "\t",     "\n",
                                       "\r", "\r\n", "'",   " ",        "=",      "+",
                                       "-",  "@",    "|",   "a",        "Z",      "\\",
                                       "é",  "測",   "1,5", "\xc2\xa0", "status", "\xef\xbb\xbf"};
  text joined = {0};
  for (uint64_t left = random_bits(stream, 0) % 7; left > 0; left--)
    text_add(&joined, pieces[random_bits(stream, left) % CLS_LENGTH(pieces)]);
  const char *copy = arena_copy(pool, text_string(&joined));
  text_free(&joined);
  return copy;
}

/* ends[i] is the length of the header and i rows. */
static text write_rows(uint64_t seed, row *rows, size_t *ends, arena *pool) {
  text csv = {0};
  csv_add_header(&csv);
  ends[0] = csv.length;
  for (size_t at = 0; at < ROWS; at++) {
    uint64_t stream = random_bits(seed, at);
    rows[at] = (row){{[COLUMN_BENCHMARK] = "dot",
                      [COLUMN_STATUS] = "ok",
                      [COLUMN_IN_FLIGHT] = "1",
                      [COLUMN_FORMAT] = "2"}};
    for (size_t each = 0; each < CLS_LENGTH(free_text); each++)
      rows[at].cells[free_text[each]] = hostile_text(random_bits(stream, each), pool);
    double scale = pow(10, floor(24 * random_unit(stream, 10)) - 12);
    row_set_number(&rows[at], COLUMN_VALUE, scale * random_unit(stream, 11), pool);
    row_set_number(&rows[at], COLUMN_TEMPERATURE_C, 200 * random_unit(stream, 12) - 50, pool);
    csv_add_row(&csv, &rows[at]);
    ends[at + 1] = csv.length;
  }
  return csv;
}

static void assert_rows(const results *file, const row *rows, size_t count) {
  assert_int_equal(file->count, count);
  for (size_t at = 0; at < count; at++)
    for (column each = 0; each < COLUMN_COUNT; each++)
      assert_string_equal(row_text(&file->rows[at], each), row_text(&rows[at], each));
}

UNIT(hostile_text_reads_back_unchanged) {
  for (uint64_t seed = 0; seed < 2000; seed++) {
    arena pool = {0};
    row rows[ROWS];
    size_t ends[ROWS + 1];
    text csv = write_rows(seed, rows, ends, &pool);
    results file;
    failure error = {0};
    results_parse(&file, "a.csv", &csv, &error);
    assert_string_equal(error.message, "");
    assert_true(file.has_own_header);
    assert_rows(&file, rows, ROWS);
    results_free(&file);
    arena_free(&pool);
  }
}

UNIT(a_file_cut_anywhere_resumes_but_does_not_compare) {
  arena pool = {0};
  row rows[ROWS];
  size_t ends[ROWS + 1], whole = 0; /* records, with the header */
  text csv = write_rows(7, rows, ends, &pool);
  for (size_t length = 0; length <= csv.length; length++) {
    whole += length == ends[whole];
    assert_true(file_replace("cut.csv", csv.bytes, length));
    results file;
    failure error = {0};
    assert_true(results_read_interrupted(&file, "cut.csv", &error));
    assert_true(file.has_own_header);
    assert_int_equal(file.whole_bytes, whole ? ends[whole - 1] : 0);
    assert_rows(&file, rows, whole ? whole - 1 : 0);
    results_free(&file);

    bool lacks_nothing = whole && (length == ends[whole - 1] || length + 1 == ends[whole]);
    assert_int_equal(results_read(&file, "cut.csv", &error), lacks_nothing);
    assert_true(lacks_nothing || strncmp(error.message, "cut.csv:", 8) == 0);
    results_free(&file);
  }
  text_free(&csv);
  arena_free(&pool);
}

UNIT(only_the_exact_header_can_be_appended_to) {
  const char *other = "variant,benchmark,precision,size,params,memory,scope,cache,label,status,"
                      "value,unit\n\n,dot,,,,,,,\"a\nb\",ok,1,GB/s\n,dot,,,,,,,,ok,2,GB/s\n";
  assert_true(file_replace("other.csv", other, strlen(other)));
  results file;
  failure error = {0};
  assert_true(results_read_interrupted(&file, "other.csv", &error));
  assert_false(file.has_own_header);
  assert_int_equal(file.lines[0], 3);
  assert_int_equal(file.lines[1], 5);
  results_free(&file);

  assert_true(file_replace("notes.txt", "some notes", 10));
  assert_false(results_read_interrupted(&file, "notes.txt", &error));
  assert_false(file.has_own_header);
  results_free(&file);
}
