/* Collects the changes of device, driver, governors and the like that could explain a verdict. */
#include "analysis/diff/setting.h"

#include "analysis/figures.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED_PER_SETTING = 3 };

static void note_change(setting_changes *found, const char *name, const char *before,
                        const char *after, arena *pool) {
  /* Tunings are long, and few cases share one, so they are only counted. */
  size_t listed = strcmp(name, columns[COLUMN_TUNING].name) == 0 ? MOST_LISTED_PER_SETTING : 0;
  for (size_t at = 0; at < found->count; at++) {
    setting_change *each = &found->items[at];
    if (strcmp(each->name, name) != 0)
      continue;
    listed++;
    if (!each->before || (strcmp(each->before, before) == 0 && strcmp(each->after, after) == 0)) {
      each->cases++;
      return;
    }
  }
  if (found->count < MOST_SETTING_CHANGES)
    found->items[found->count++] = (setting_change){
        arena_copy(pool, name), listed < MOST_LISTED_PER_SETTING ? arena_copy(pool, before) : NULL,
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
  /* A spreadsheet may have reformatted or rounded a number. */
  double ratio = row_number(match->other, which) / row_number(match->base, which);
  return columns[which].kind == CELL_TEXT ||
         !(fabs(ratio - 1) <= (columns[which].kind == CELL_NUMBER ? 0.01 : 0));
}

static void note_pair(setting_changes *found, const pair *match, column which, arena *pool) {
  bool is_origin = columns[which].flags & IS_ORIGIN; /* only a measured row records its settings */
  if (!differs(match, which) ||
      !(is_origin || (row_has_figures(match->base) && row_has_figures(match->other))))
    return;
  /* The device's version is long, and adds nothing when the driver's change is listed. */
  if (which == COLUMN_DEVICE_VERSION && differs(match, COLUMN_DRIVER))
    return;
  if (which == COLUMN_GOVERNORS)
    note_governors(found, match, pool);
  else
    note_change(found, columns[which].name, row_text(match->base, which),
                row_text(match->other, which), pool);
}

/* Sensors never read quite the same twice, so only their means are compared. */
typedef struct {
  double before, after;
  size_t count;
} readings;

static void add_readings(readings *sums, const pair *match, column which) {
  double before = row_number(match->base, which), after = row_number(match->other, which);
  if (!isnan(before + after))
    *sums = (readings){sums->before + before, sums->after + after, sums->count + 1};
}

static void note_sensor(setting_changes *found, readings sums, column which, double least,
                        arena *pool) {
  double before = sums.before / (double)sums.count, after = sums.after / (double)sums.count;
  if (fabs(after - before) >= least && found->count < MOST_SETTING_CHANGES)
    found->items[found->count++] = (setting_change){
        arena_format(pool, "mean %s", columns[which].name), arena_copy(pool, FIGURE(before)),
        arena_copy(pool, FIGURE(after)), sums.count};
}

/* A tenth of the faster host's time. */
static double notable_probe_change(readings sums) {
  return 0.1 * fmin(sums.before, sums.after) / (double)sums.count;
}

/* Changes are found case by case. This puts those of the same setting next to each other. */
static void group_by_name(setting_changes *found) {
  setting_change *items = found->items;
  for (size_t at = 1; at < found->count; at++) {
    size_t place = at;
    while (place > 0 && strcmp(items[place - 1].name, items[at].name) != 0)
      place--;
    setting_change moved = items[at];
    if (place > 0) {
      memmove(&items[place + 1], &items[place], (at - place) * sizeof *items);
      items[place] = moved;
    }
  }
}

void find_setting_changes(setting_changes *found, const comparison *both, arena *pool) {
  /* Tolerance and tuning depend on the case, so they are expected to differ when --by names a Case
   * column. */
  column_set ignored =
      both->ignored | (both->ignored & CASE_SET ? ONLY(TOLERANCE) | ONLY(TUNING) : 0);
  column_set origins = columns_with(IS_ORIGIN) & ~ignored;
  column_set settings = columns_with(IS_SETTING) & ~ignored;
  readings temperature = {0}, frequency = {0}, probe = {0};
  found->count = 0;
  for (const pair *match = both->pairs; match < both->pairs + both->count; match++) {
    if (!match->base || !match->other)
      continue;
    FOR_EACH_COLUMN (each, origins)
      note_pair(found, match, each, pool);
    /* A governor is the likeliest cause of a change, so those are listed first. */
    if (settings & ONLY(GOVERNORS))
      note_pair(found, match, COLUMN_GOVERNORS, pool);
    FOR_EACH_COLUMN (each, settings & ~ONLY(GOVERNORS))
      note_pair(found, match, each, pool);
    add_readings(&temperature, match, COLUMN_TEMPERATURE_C);
    add_readings(&frequency, match, COLUMN_GPU_MHZ);
    add_readings(&probe, match, COLUMN_HOST_PROBE_MS);
  }
  group_by_name(found);
  note_sensor(found, temperature, COLUMN_TEMPERATURE_C, 2, pool);
  note_sensor(found, frequency, COLUMN_GPU_MHZ, 10, pool);
  note_sensor(found, probe, COLUMN_HOST_PROBE_MS, notable_probe_change(probe), pool);
}
