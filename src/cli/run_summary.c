/* Keeps the rows that the summary needs, and prints it. */
#include "cli/run_summary.h"

#include "analysis/descriptor.h"
#include "analysis/devices.h"
#include "analysis/figures.h"
#include "analysis/summary/knobs.h"
#include "analysis/summary/summary.h"

#include <stdlib.h>

/* Nobody reads a longer summary, and its rows would make a long run's memory grow. */
enum { MOST_MEASURED = 2000, MOST_KEPT = 10000 };

static bool is_summarised(const run_summary *summary, const console *screen, const row *record) {
  return screen->sweeps_modes || screen->has_frames || summary->ranks_knobs ||
         row_is_probe(record) || row_is_weighted(record) || row_text(record, COLUMN_STAGE_MS)[0] ||
         cell_is(record, COLUMN_BENCHMARK, "kernel");
}

void run_summary_add(run_summary *summary, const console *screen, const row *record) {
  summary->counts[row_status_of(record)]++;
  if (row_is_weighted(record))
    summary->model_description = screen->description;
  if (!is_summarised(summary, screen, record))
    return;
  summary->measured += row_has_figures(record);
  summary->has_too_many |= summary->measured > MOST_MEASURED || summary->kept.count == MOST_KEPT;
  if (summary->has_too_many)
    return;
  row *copy = APPEND(summary->kept.rows, summary->kept.count);
  for (column each = 0; each < COLUMN_COUNT; each++)
    if (row_text(record, each)[0])
      copy->cells[each] = arena_copy(&summary->pool, record->cells[each]);
}

void run_summary_print(run_summary *summary, const char *csv_path) {
  arena pool = {0};
  add_device_models(&summary->kept, 1);
  fputc('\n', stderr);
  if (summary->has_too_many) {
    fputs("There are too many rows to summarise here; runner summary does it.\n\n", stderr);
  } else {
    row_list rows = rows_with_device_names(&summary->kept, 1, &pool);
    text_style style = {stderr, stream_is_terminal(stderr), false};
    if (summary->ranks_knobs)
      print_knob_ranking(rows, style, &pool);
    summary_print(rows, style);
    if (summary->model_description && summary->model_description[0])
      print_paragraph(style, COLOUR_NONE, summary->model_description);
  }
  arena_free(&pool);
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
  fprintf(stderr, "%s\n", text_string(&line));
  text_free(&line);
}

void run_summary_free(run_summary *summary) {
  free(summary->kept.rows);
  arena_free(&summary->kept.pool);
  arena_free(&summary->pool);
}
