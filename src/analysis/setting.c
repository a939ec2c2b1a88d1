/* Collects the changes of device, driver, governors and the like that could explain a verdict. */
#include "analysis/setting.h"

#include "analysis/figures.h"

#include <math.h>
#include <string.h>

enum { MOST_FOR_A_NAME = 3 };

static void note_change(setting_changes *found, const char *name, const char *before,
                        const char *after, arena *pool) {
  size_t namesakes = 0;
  for (size_t at = 0; at < found->count; at++) {
    setting_change *each = &found->items[at];
    if (strcmp(each->name, name) != 0)
      continue;
    namesakes++;
    if (!each->before || (strcmp(each->before, before) == 0 && strcmp(each->after, after) == 0)) {
      each->cases++;
      return;
    }
  }
  if (found->count < MOST_SETTING_CHANGES)
    found->items[found->count++] = (setting_change){
        arena_copy(pool, name), namesakes < MOST_FOR_A_NAME ? arena_copy(pool, before) : NULL,
        arena_copy(pool, after), 1};
}

/* Splits the next name=governor off a list; both are empty at its end. */
static void take_governor(const char **list, text *name, text *governor) {
  const char *start = *list + strspn(*list, " ");
  size_t length = strcspn(start, " "), name_length = strcspn(start, " =");
  *list = start + length;
  text_clear(name);
  text_clear(governor);
  text_add_bytes(name, start, name_length);
  if (name_length < length)
    text_add_bytes(governor, start + name_length + 1, length - name_length - 1);
}

/* Walks the two sorted lists in step, to name just the governors that changed. */
static void note_governors(setting_changes *found, const pair *match, arena *pool) {
  const char *lists[2] = {row_text(match->base, COLUMN_GOVERNORS),
                          row_text(match->other, COLUMN_GOVERNORS)};
  text names[2] = {{0}}, governors[2] = {{0}}, title = {0};
  for (int order = 0;;) {
    for (int each = 0; each < 2; each++)
      if (each ? order >= 0 : order <= 0)
        take_governor(&lists[each], &names[each], &governors[each]);
    if (!names[0].length && !names[1].length)
      break;
    order = !names[0].length ? 1 : !names[1].length ? -1 : strcmp(names[0].bytes, names[1].bytes);
    const char *before = order <= 0 ? text_string(&governors[0]) : "";
    const char *after = order >= 0 ? text_string(&governors[1]) : "";
    text_clear(&title);
    text_format(&title, "governor %s", text_string(&names[order > 0]));
    if (strcmp(before, after) != 0)
      note_change(found, title.bytes, before, after, pool);
  }
  for (int each = 0; each < 2; each++) {
    text_free(&names[each]);
    text_free(&governors[each]);
  }
  text_free(&title);
}

static bool differs(const pair *match, column which) {
  if (rows_agree(match->base, match->other, COLUMN_BIT(which)))
    return false;
  /* A spreadsheet may have respelled or rounded a number. */
  double ratio = row_number(match->other, which) / row_number(match->base, which);
  return columns[which].kind == CELL_TEXT ||
         !(fabs(ratio - 1) <= (columns[which].kind == CELL_NUMBER ? 0.01 : 0));
}

static void note_column(setting_changes *found, const comparison *both, column which, arena *pool) {
  bool is_origin = which >= COLUMN_DEVICE; /* the rest are known only of a case that ran */
  for (size_t at = 0; at < both->count && !(both->ignored & COLUMN_BIT(which)); at++) {
    const pair *match = &both->pairs[at];
    if (!match->base || !match->other || !differs(match, which) ||
        !(is_origin || (row_is_ok(match->base) && row_is_ok(match->other))))
      continue;
    if (which == COLUMN_GOVERNORS)
      note_governors(found, match, pool);
    else
      note_change(found, columns[which].name, row_text(match->base, which),
                  row_text(match->other, which), pool);
  }
}

/* NaN if no row has a reading. */
static double median_reading(row_list rows, column which, arena *pool) {
  double *readings = arena_allocate(pool, rows.count, sizeof *readings);
  size_t count = 0;
  for (size_t at = 0; at < rows.count; at++)
    if (rows.items[at]->cells[which])
      readings[count++] = row_number(rows.items[at], which);
  sort_numbers(readings, count);
  return count ? quantile(readings, count, 0.5) : NAN;
}

/* Sensors never read quite the same twice, so only their medians are compared. */
static void note_sensor(setting_changes *found, const comparison *both, column which, double least,
                        arena *pool) {
  double before = median_reading(both->base.rows, which, pool);
  double after = median_reading(both->other.rows, which, pool);
  if (fabs(after - before) >= least && found->count < MOST_SETTING_CHANGES)
    found->items[found->count++] = (setting_change){
        columns[which].name, arena_copy(pool, FIGURE(before)), arena_copy(pool, FIGURE(after)), 0};
}

void find_setting_changes(setting_changes *found, const comparison *both, arena *pool) {
  static const column origin[] = {COLUMN_DEVICE,   COLUMN_DEVICE_VERSION, COLUMN_PLATFORM,
                                  COLUMN_DRIVER,   COLUMN_HOST,           COLUMN_RUNNER_VERSION,
                                  COLUMN_GOVERNORS};
  static const column method[] = {COLUMN_CLOCK, COLUMN_BUILD_OPTIONS, COLUMN_SEED, COLUMN_ROUNDS};
  found->count = 0;
  for (size_t at = 0; at < CLS_LENGTH(origin); at++)
    note_column(found, both, origin[at], pool);
  note_sensor(found, both, COLUMN_TEMPERATURE_C, 2, pool);
  note_sensor(found, both, COLUMN_GPU_MHZ, 10, pool);
  for (size_t at = 0; at < CLS_LENGTH(method); at++)
    note_column(found, both, method[at], pool);
  /* These follow from the case, so within one file they differ as a matter of course. */
  if (!(both->ignored & CASE_SET)) {
    note_column(found, both, COLUMN_TOLERANCE, pool);
    note_column(found, both, COLUMN_TUNING, pool);
  }
}
