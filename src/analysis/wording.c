/* Puts figures and statuses into words. */
#include "analysis/wording.h"

#include "analysis/descriptor.h"
#include "analysis/figures.h"

#include <math.h>
#include <string.h>

const char *case_name(const row *record, column_set which, const char *separator, arena *pool) {
  if (!row_is_frames(record))
    return row_cells(record, which, separator, pool);
  row worded = *record;
  worded.cells[COLUMN_IN_FLIGHT] =
      arena_format(pool, "%s in flight", row_text(record, COLUMN_IN_FLIGHT));
  if (row_is_paced(record))
    worded.cells[COLUMN_RATE] = arena_format(pool, "%s a second", row_text(record, COLUMN_RATE));
  return row_cells(&worded, which, separator, pool);
}

const char **case_names(row_list rows, column_set always, column_set among, arena *pool) {
  column_set shown = always | ONLY(SIZE) | ONLY(PARAMS) | varying_columns(rows, among);
  bool shortens_chains = !chains_need_params(rows, pool);
  rows = rows_with_changed_params(rows, pool);
  for (size_t at = 0; shortens_chains && at < rows.count; at++)
    rows.items[at] = row_with_short_chain(rows.items[at], pool);
  const char **names = arena_allocate(pool, rows.count, sizeof *names);
  for (size_t at = 0; at < rows.count; at++)
    names[at] = case_name(rows.items[at], shown | workload_columns(rows.items[at]), " ", pool);
  return names;
}

const char *counted(size_t count, const char *noun, arena *pool) {
  return arena_format(pool, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *percent_words(double share, arena *pool) {
  double percent = 100 * share;
  if (!isfinite(percent))
    return "";
  if (percent > 0 && percent < 0.1)
    return "<0.1%";
  return arena_format(pool, "%.*f%%", percent > 0 && percent < 9.95, percent);
}

const char *interval_words(interval estimate, arena *pool) {
  return isfinite(estimate.low + estimate.high)
             ? arena_format(pool, "%s to %s", READABLE(estimate.low), READABLE(estimate.high))
             : "too few samples";
}

const char *tie_words(double bound, arena *pool) {
  if (bound < 10)
    return arena_format(pool, "within %.0f%%", ceil(100 * bound));
  return isfinite(bound) ? "too noisy to tell" : "too few samples";
}

const char *status_words(row_status status) {
  return status == STATUS_MISMATCH  ? "wrong output"
         : status == STATUS_TIMEOUT ? "timed out"
         : status < STATUS_COUNT    ? status_names[status]
                                    : "unknown";
}

bool row_is_warned(const row *record) {
  return row_text(record, COLUMN_WARNINGS)[0] && row_has_figures(record);
}

const char *doubt_word(const row *record) {
  return row_is_unverified(record) ? "unverified" : row_is_warned(record) ? "warning" : "";
}

const char *doubt_mark(const row *record) {
  return row_is_warned(record) && row_is_ok(record) ? " (warning)" : unverified_mark(record);
}

const char *explain_warning(const char *warning) {
  static const struct {
    const char *opening, *explanation;
  } known[] = {
      {"drift: time -", "The case sped up while it was measured, as when a clock is still rising "
                        "or another program stops. Its steady speed may be higher."},
      {"drift: time +", "The case slowed down while it was measured, as when a device heats up or "
                        "another program starts. Its steady speed may be lower."},
      {"throttled", "The device was being slowed down, to limit its heat or its power."},
      {"cooldown", "The device was not known to have cooled down before the case began."},
      {"event stamps", "The driver's own kernel times were not believable, so the host timed the "
                       "kernels. That includes the cost of launching them."},
  };
  for (size_t at = 0; at < CLS_LENGTH(known); at++)
    if (strncmp(warning, known[at].opening, strlen(known[at].opening)) == 0)
      return known[at].explanation;
  return warning;
}

const char *half_caveat(row_list rows, arena *pool) {
  double widest = NAN;
  for (const row **each = rows.items; each < rows.items + rows.count; each++)
    if (row_has_figures(*each) && row_is_built_in(*each) && cell_is(*each, COLUMN_VARIANT, "half"))
      widest = fmax(widest, row_number(*each, COLUMN_TOLERANCE));
  if (isnan(widest))
    return NULL;
  return arena_format(pool,
                      "The variant half adds up in halves, so it is less accurate than the others, "
                      "and its default tolerance is wider: up to %.2g here.",
                      widest);
}
