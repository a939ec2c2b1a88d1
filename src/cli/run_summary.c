/* Keeps what the closing tables need of each row, and prints them. */
#include "cli/run_summary.h"

#include "analysis/family.h"
#include "analysis/figures.h"
#include "analysis/summary/peaks.h"
#include "analysis/summary/winners.h"
#include "cli/changed_params.h"

#include <stdlib.h>

/* Nobody reads longer closing tables, and their rows would make a long run's memory grow. */
enum { MOST_SUMMARISED = 2000 };

void run_summary_add(run_summary *summary, const console *screen, const row *record) {
  const column_set needed = CASE_SET | ONLY(STATUS) | ONLY(VALUE) | ONLY(UNIT) | ONLY(TOTAL_MS) |
                            ONLY(TOTAL_LOW_MS) | ONLY(TOTAL_HIGH_MS) | ONLY(TUNING) |
                            ONLY(BUILD_OPTIONS) | ONLY(DEVICE) | ONLY(HOST) | ONLY(FILL_MS) |
                            ONLY(UPLOAD_MS) | ONLY(DOWNLOAD_MS) | ONLY(READ_MS);
  summary->counts[row_status_of(record)]++;
  if (!row_is_probe(record) && !(screen->sweeps_modes && row_is_ok(record)))
    return;
  summary->has_too_many |= summary->kept.count == MOST_SUMMARISED;
  if (summary->has_too_many)
    return;
  row *copy = arena_allocate(&summary->pool, 1, sizeof *copy);
  for (column each = 0; each < COLUMN_COUNT; each++)
    if ((needed & COLUMN_BIT(each)) && row_text(record, each)[0])
      copy->cells[each] = arena_copy(&summary->pool, record->cells[each]);
  *APPEND(summary->kept.items, summary->kept.count) = copy;
}

/* Among applications, transfers are just more cases, and the winners' table has them. */
static void print_tables(const run_summary *summary, const console *screen) {
  arena pool = {0};
  row_list shortened = {arena_allocate(&pool, summary->kept.count, sizeof(row *)),
                        summary->kept.count};
  row *rows = arena_allocate(&pool, shortened.count, sizeof *rows);
  bool has_application = false, has_other_probe = false;
  for (size_t at = 0; at < shortened.count; at++) {
    rows[at] = row_with_changed_params(screen->changed_params, summary->kept.items[at], &pool);
    shortened.items[at] = &rows[at];
    has_application |= !row_is_probe(&rows[at]);
    has_other_probe |= row_is_probe(&rows[at]) && !row_is_transfer(&rows[at]);
  }
  print_winning_modes(stderr, shortened);
  if (has_other_probe || !has_application)
    print_peaks(stderr, summary->kept);
  arena_free(&pool);
}

void run_summary_print(const run_summary *summary, const console *screen, const char *csv_path) {
  if (summary->has_too_many)
    fputs("\nThere are too many rows to summarise here; runner report draws them.\n", stderr);
  else
    print_tables(summary, screen);
  text line = {0};
  for (row_status status = 0; status < STATUS_COUNT; status++) {
    if (!summary->counts[status])
      continue;
    text_separate(&line, ", ");
    text_format(&line, "%zu ", summary->counts[status]);
    console_add_status(&line, status);
  }
  text_add(&line, line.length ? ". Results: " : "No rows. Results: ");
  text_add_printable(&line, strcmp(csv_path, "-") == 0 ? "standard output" : csv_path);
  fprintf(stderr, "\n%s\n", text_string(&line));
  text_free(&line);
}

void run_summary_free(run_summary *summary) {
  free(summary->kept.items);
  arena_free(&summary->pool);
}
