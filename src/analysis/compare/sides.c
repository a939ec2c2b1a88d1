/* Splits files into sides, by device or by a column, and pairs the sides. */
#include "analysis/compare/sides.h"

#include "analysis/devices.h"
#include "base/names.h"

#include <string.h>
#include <strings.h>

static bool within_limit(size_t count, failure *error) {
  return count <= MOST_COMPARISONS ||
         fail(error, "that would take more than %d comparisons, which is the limit",
              MOST_COMPARISONS);
}

static bool add_comparison(comparison_list *list, side base, side other, column_set ignored,
                           failure *error) {
  if (!within_limit(list->count + 1, error))
    return false;
  list->items[list->count++] = (comparison){base, other, .ignored = ignored};
  return true;
}

/* The devices of a file, or of one --side within a file. */
typedef struct {
  const char *name;
  const results *file;
  named_row_lists devices;
} file_devices;

static file_devices devices_of(const results *file, arena *pool) {
  return (file_devices){file->path, file, split_devices(rows_of_files(file, 1, pool), pool)};
}

/* A position past the devices gives a side with no rows. */
static side side_of(const file_devices *source, size_t at, arena *pool) {
  side chosen = {source->name, .file = source->file};
  if (at < source->devices.count) {
    chosen.rows = source->devices.items[at].rows;
    if (source->devices.count > 1)
      chosen.name = arena_format(pool, "%s: %s", chosen.name, source->devices.items[at].name);
  }
  return chosen;
}

#define UNPAIRED SIZE_MAX

/* Whether the devices agree in `key`. Rows without a side do not count as being on the same one. */
static bool devices_agree(named_rows base, named_rows other, column_set key) {
  return (!(key & ONLY(SIDE)) || base.rows.items[0]->cells[COLUMN_SIDE]) &&
         rows_agree(base.rows.items[0], other.rows.items[0], key);
}

/* Pairs devices: first those that agree in name, platform, driver and host, then in fewer of those,
 * and the rest in order. Devices on the same side have the first choice. Returns how many were
 * paired by name or side. */
static size_t pair_devices(named_row_lists base, named_row_lists other, size_t *partner,
                           bool *is_taken) {
  static const column_set keys[] = {ONLY(DEVICE) | PLACE_SET, ONLY(DEVICE) | ONLY(HOST),
                                    ONLY(DEVICE) | ONLY(PLATFORM), ONLY(DEVICE), 0};
  size_t paired_by_name = 0;
  for (size_t left = 0; left < base.count; left++)
    partner[left] = UNPAIRED;
  for (size_t pass = 0; pass < 2 * CLS_LENGTH(keys); pass++) {
    column_set key = keys[pass % CLS_LENGTH(keys)] | (pass < CLS_LENGTH(keys) ? ONLY(SIDE) : 0);
    for (size_t left = 0; left < base.count; left++) {
      for (size_t right = 0; partner[left] == UNPAIRED && right < other.count; right++) {
        if (!is_taken[right] && devices_agree(base.items[left], other.items[right], key)) {
          partner[left] = right;
          is_taken[right] = true;
          paired_by_name += key != 0;
        }
      }
    }
  }
  return paired_by_name;
}

static bool add_devices(comparison_list *list, const file_devices *base, const file_devices *other,
                        column_set ignored, arena *pool, failure *error) {
  size_t bases = base->devices.count, others = other->devices.count, partner[MOST_COMPARISONS];
  bool is_taken[MOST_COMPARISONS] = {false};
  if (!within_limit(bases, error) || !within_limit(others, error))
    return false;
  bool meets_every_base =
      !pair_devices(base->devices, other->devices, partner, is_taken) && others == 1;
  for (size_t at = 0; at < bases || (at == 0 && others == 0); at++)
    add_comparison(list, side_of(base, at, pool),
                   side_of(other, meets_every_base || !others ? 0 : partner[at], pool), ignored,
                   error);
  for (size_t at = 0; at < others; at++)
    if (!is_taken[at])
      add_comparison(list, side_of(base, bases == 1 ? 0 : UNPAIRED, pool), side_of(other, at, pool),
                     ignored, error);
  return !error->failed;
}

bool sides_of_files(comparison_list *list, const results *files, size_t count, arena *pool,
                    failure *error) {
  file_devices base = devices_of(&files[0], pool);
  for (size_t at = 1; at < count; at++) {
    file_devices other = devices_of(&files[at], pool);
    if (!add_devices(list, &base, &other, 0, pool, error))
      return false;
  }
  return true;
}

/* The rows for each value of the column, under that value as a name. */
static named_row_lists split_values(row_list rows, column by, arena *pool) {
  return by == COLUMN_DEVICE ? split_devices(rows, pool) : name_groups(rows, COLUMN_BIT(by), pool);
}

/* The position of the value with exactly this name, or else with it in another letter case;
 * values.count if there is none. */
static size_t find_value(named_row_lists values, const char *name) {
  size_t found = values.count;
  for (size_t at = values.count; at-- > 0;) {
    if (strcmp(values.items[at].name, name) == 0)
      return at;
    found = strcasecmp(values.items[at].name, name) == 0 ? at : found;
  }
  return found;
}

/* The one device whose name holds `part`; values.count if there are none or several. */
static size_t find_part(named_row_lists values, const char *part) {
  size_t found = 0, matches = 0;
  for (size_t at = 0; at < values.count; at++) {
    if (strcasestr(values.items[at].name, part)) {
      found = at;
      matches++;
    }
  }
  return matches == 1 ? found : values.count;
}

/* The name of the value that the others are compared with; NULL on failure. */
static const char *choose_baseline(named_row_lists values, column by, const char *asked,
                                   arena *pool, failure *error) {
  const char *usual = by == COLUMN_MEMORY ? "copy" : by == COLUMN_VARIANT ? "naive" : NULL;
  size_t found = asked || usual ? find_value(values, asked ? asked : usual) : 0;
  if (found == values.count && asked && by == COLUMN_DEVICE)
    found = find_part(values, asked);
  if (found < values.count || !asked)
    return values.items[found < values.count ? found : 0].name;
  const char **names = arena_allocate(pool, values.count + 1, sizeof *names);
  for (size_t at = 0; at < values.count; at++)
    names[at] = values.items[at].name;
  text message = {0};
  names_add_unknown(&message, columns[by].name, asked, names);
  fail(error, "--baseline: %s", text_string(&message));
  text_free(&message);
  return NULL;
}

static side side_of_value(const results *file, const char *device, column by, named_rows value,
                          arena *pool) {
  const char *name =
      arena_format(pool, "%s%s%s=%s", device, device[0] ? ": " : "", columns[by].name, value.name);
  return (side){by == COLUMN_DEVICE ? value.name : name, value.rows, .file = file};
}

/* Splits the rows into parts, within each of which --by compares. The parts are devices, unless the
 * column itself tells devices apart: --by driver splits by name alone, and --by host not at all.
 * Sides may differ in their devices, so --by side splits by host, unless the hosts ran shards. */
static named_row_lists split_into_parts(row_list rows, column by, arena *pool) {
  if (by == COLUMN_SIDE)
    return name_groups(rows, a_case_ran_in_several(rows, ONLY(HOST), pool) ? ONLY(HOST) : 0, pool);
  if (!(COLUMN_BIT(by) & (ONLY(DEVICE) | ONLY(DEVICE_VERSION) | PLACE_SET)))
    return split_devices(rows, pool);
  bool keeps_models = by == COLUMN_DRIVER || by == COLUMN_DEVICE_VERSION;
  return name_groups(rows, keeps_models ? ONLY(DEVICE) : by == COLUMN_HOST ? ONLY(SIDE) : 0, pool);
}

static void add_values(comparison_list *list, side base, side other, column by, arena *pool,
                       failure *error) {
  if (by != COLUMN_SIDE) {
    add_comparison(list, base, other, COLUMN_BIT(by), error);
    return;
  }
  file_devices bases = {base.name, base.file, split_devices(base.rows, pool)};
  file_devices others = {other.name, other.file, split_devices(other.rows, pool)};
  add_devices(list, &bases, &others, ONLY(SIDE), pool, error);
}

bool sides_by_column(comparison_list *list, const results *file, column by, const char *baseline,
                     arena *pool, failure *error) {
  row_list rows = rows_of_files(file, 1, pool);
  named_row_lists values = split_values(rows, by, pool);
  if (!values.count)
    return fail(error, "%s has no rows", file->path);
  if (values.count < 2)
    return fail(error, "%s has only one %s, so there is nothing to compare%s", file->path,
                columns[by].name, by == COLUMN_DEVICE ? "; give another file, or --by COLUMN" : "");
  if (!within_limit(values.count - 1, error) ||
      !(baseline = choose_baseline(values, by, baseline, pool, error)))
    return false;
  named_row_lists devices = split_into_parts(rows, by, pool);
  for (size_t device = 0; device < devices.count && !error->failed; device++) {
    const char *name = devices.count > 1 ? devices.items[device].name : "";
    values = split_values(devices.items[device].rows, by, pool);
    size_t found = find_value(values, baseline);
    named_rows base = found < values.count ? values.items[found] : (named_rows){.name = baseline};
    for (size_t at = 0; at < values.count; at++)
      if (at != found)
        add_values(list, side_of_value(file, name, by, base, pool),
                   side_of_value(file, name, by, values.items[at], pool), by, pool, error);
  }
  return !error->failed;
}
