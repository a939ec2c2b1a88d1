/* Splits weighted rows into models, and gives a total only to those that are whole. */
#include "analysis/models/models.h"

#include "analysis/compare/sum.h"
#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/wording.h"

#include <math.h>
#include <stdlib.h>

/* Splits the rows of one label on one device into models. */
static grouping split_label(row_list rows, arena *pool) {
  grouping cases = group_rows(rows, PART_SET, pool);
  column_set axes = 0;
  for (size_t at = 0; at < cases.count; at++)
    axes |= varying_columns(cases.items[at], MODEL_AXES & ~axes);
  return group_rows(rows, axes, pool);
}

/* Rows of one case with different knobs are alternatives, and the fastest stands for them. With the
   same knobs they are two entries, such as two layers of one shape, and both count. A failure is
   always kept. */
static row_list parts_of(row_list rows, arena *pool) {
  grouping cases = group_rows(rows, PART_SET, pool);
  row_list parts = {arena_allocate(pool, rows.count, sizeof *parts.items), 0};
  for (const row_list *each = cases.items; each < cases.items + cases.count; each++) {
    const row *fastest = fastest_row(*each);
    for (size_t at = 0; at < each->count; at++)
      if (rows_agree(each->items[at], fastest, ONLY(TUNING)) || row_has_failed(each->items[at]))
        parts.items[parts.count++] = each->items[at];
  }
  return parts;
}

size_t count_model_parts(row_list rows, arena *pool) {
  rows = rows_with_kernels_apart(rows, pool);
  grouping models = split_label(rows, pool);
  size_t most = group_rows(rows, PART_SET, pool).count;
  for (size_t at = 0; at < models.count; at++) {
    size_t count = parts_of(models.items[at], pool).count;
    most = count > most ? count : most;
  }
  return most;
}

/* A run records the number in each row, since it may be filtered, sharded or interrupted. */
static size_t expected_parts(row_list label, arena *pool) {
  double recorded = NAN;
  for (size_t at = 0; at < label.count; at++)
    recorded = fmax(recorded, row_number(label.items[at], COLUMN_PARTS));
  return recorded >= 1 && recorded < 1e9 ? (size_t)recorded : count_model_parts(label, pool);
}

static const char *why_no_total(row_list parts, size_t expected, arena *pool) {
  const row *first = NULL;
  size_t lacking = 0;
  for (size_t at = 0; at < parts.count; at++)
    if (!(weighted_time(parts.items[at]) > 0) && lacking++ == 0)
      first = parts.items[at];
  if (first) {
    const char *reason = row_text(first, COLUMN_REASON);
    return arena_format(pool, "%s: %s%s%s%s%s",
                        row_cells(first, ONLY(BENCHMARK) | ONLY(SIZE), " ", pool),
                        row_has_figures(first) ? "no time" : status_words(row_status_of(first)),
                        reason[0] ? " (" : "", reason, reason[0] ? ")" : "",
                        lacking > 1 ? arena_format(pool, ", and %zu more", lacking - 1) : "");
  }
  if (parts.count < expected)
    return arena_format(pool, "only %zu of its %zu cases ran", parts.count, expected);
  if (parts.count > expected)
    return arena_format(pool, "%zu rows for its %s: several runs or suites are mixed", parts.count,
                        counted(expected, "case", pool));
  return NULL;
}

static row name_of(row_list parts, arena *pool) {
  row name = {{[COLUMN_STATUS] = status_names[STATUS_OK]}};
  FOR_EACH_COLUMN (each, MODEL_AXES | ONLY(LABEL) | ONLY(DEVICE) | ONLY(SIDE))
    name.cells[each] = parts.items[0]->cells[each];
  FOR_EACH_COLUMN (each, varying_columns(parts, MODEL_AXES)) {
    grouping values = group_rows(parts, COLUMN_BIT(each), pool);
    text joined = {0};
    for (size_t at = 0; at < values.count; at++) {
      const char *value = row_text(values.items[at].items[0], each);
      text_separate(&joined, value[0] ? "+" : "");
      text_add(&joined, value);
    }
    name.cells[each] = keep_text(&joined, pool);
  }
  for (const row **part = parts.items; part < parts.items + parts.count; part++) {
    if (row_is_unverified(*part))
      name.cells[COLUMN_STATUS] = status_names[STATUS_UNVERIFIED];
    if (row_is_warned(*part))
      name.cells[COLUMN_WARNINGS] = (*part)->cells[COLUMN_WARNINGS];
  }
  return name;
}

static model model_of(row_list rows, size_t expected, arena *pool) {
  row_list parts = parts_of(rows, pool);
  model found = {name_of(parts, pool), parts, .total = {.estimate = {NAN, NAN, NAN}},
                 .why_not = why_no_total(parts, expected, pool)};
  if (!found.why_not)
    found.total = sum_times(parts, pool);
  return found;
}

model_list find_models(row_list rows, arena *pool) {
  rows = rows_with_kernels_apart(rows_where(rows, row_is_weighted, pool), pool);
  grouping labels = group_rows(rows, ONLY(LABEL) | ONLY(DEVICE) | ONLY(SIDE), pool);
  grouping *models = arena_allocate(pool, labels.count, sizeof *models);
  size_t count = 0;
  for (size_t at = 0; at < labels.count; at++) {
    models[at] = split_label(labels.items[at], pool);
    count += models[at].count;
  }
  model_list found = {arena_allocate(pool, count, sizeof *found.items),
                      .names = {arena_allocate(pool, count, sizeof *found.names.items), count}};
  for (size_t at = 0; at < labels.count; at++) {
    size_t expected = expected_parts(labels.items[at], pool);
    for (size_t each = 0; each < models[at].count; each++, found.count++) {
      found.items[found.count] = model_of(models[at].items[each], expected, pool);
      found.names.items[found.count] = &found.items[found.count].name;
    }
  }
  return found;
}

static bool model_beats(const model *candidate, const model *best) {
  if (candidate->why_not || best->why_not)
    return !candidate->why_not;
  if (row_is_ok(&candidate->name) != row_is_ok(&best->name))
    return row_is_ok(&candidate->name);
  return candidate->total.estimate.middle < best->total.estimate.middle;
}

const model *fastest_model(row_list names) {
  const model *best = model_named(names.items[0]);
  for (size_t at = 1; at < names.count; at++)
    if (model_beats(model_named(names.items[at]), best))
      best = model_named(names.items[at]);
  return best;
}

typedef struct {
  double ms;
  const row *part;
} timed_part;

static int by_falling_time(const void *left, const void *right) {
  double a = ((const timed_part *)left)->ms, b = ((const timed_part *)right)->ms;
  return (a < b) - (a > b);
}

row_list parts_by_share(const model *whole, arena *pool) {
  size_t count = whole->parts.count;
  timed_part *timed = arena_allocate(pool, count, sizeof *timed);
  for (size_t at = 0; at < count; at++)
    timed[at] = (timed_part){weighted_time(whole->parts.items[at]), whole->parts.items[at]};
  qsort(timed, count, sizeof *timed, by_falling_time);
  row_list sorted = {arena_allocate(pool, count, sizeof *sorted.items), count};
  for (size_t at = 0; at < count; at++)
    sorted.items[at] = timed[at].part;
  return sorted;
}

double part_share(const model *whole, const row *part) {
  return weighted_time(part) / whole->total.estimate.middle;
}

column_set model_naming(model_list models) {
  return ONLY(LABEL) | varying_columns(models.names, MODEL_AXES | ONLY(DEVICE));
}

const char *model_name(const model *whole, column_set naming, arena *pool) {
  const char *label = row_text(&whole->name, COLUMN_LABEL);
  const char *axes = case_name(&whole->name, naming & ~ONLY(LABEL), " ", pool);
  return arena_format(pool, "%s%s%s", label[0] ? label : "(no label)", axes[0] ? " " : "", axes);
}

const char *models_caveat(model_list models) {
  for (size_t at = 0; at < models.count; at++)
    if (!cell_is(models.names.items[at], COLUMN_SCOPE, "kernel"))
      return "A total is the sum of the listed cases, each with its own transfers if it was "
             "measured end to end. It leaves out all other work.";
  return "Each rate is an upper bound: it counts only the listed cases' kernels, and leaves out "
         "all other layers, transfers, the host's work and the gaps between launches.";
}

/* Whether each case is as often a part of one model as of the other. */
static bool have_same_parts(const model *base, const model *other, column_set ignored,
                            arena *pool) {
  grouping cases = group_rows(rows_joined(base->parts, other->parts, pool),
                              (PART_SET | CASE_SET) & ~ignored, pool);
  size_t *from_base = arena_allocate(pool, cases.count, sizeof *from_base);
  for (size_t at = 0; at < base->parts.count; at++)
    from_base[cases.group_of[at]]++;
  for (size_t at = 0; at < cases.count; at++)
    if (2 * from_base[at] != cases.items[at].count)
      return false;
  return true;
}

const char *models_mismatch(const model *base, const model *other, column_set ignored,
                            arena *pool) {
  if (!base || !other)
    return base ? "only the base has it" : "the base lacks it";
  if (other->why_not)
    return other->why_not;
  if (base->why_not)
    return arena_format(pool, "in the base, %s", base->why_not);
  if (!have_same_parts(base, other, ignored, pool))
    return "a case is missing on one side, or has another weight";
  if (!rows_agree(&base->name, &other->name, ONLY(STATUS)))
    return "one side is unverified";
  return NULL;
}

/* The largest part says most about how busy the host was. */
interval models_speedup(const model *base, const model *other, arena *pool) {
  const row *before = parts_by_share(base, pool).items[0];
  const row *after = parts_by_share(other, pool).items[0];
  return allow_for_host(speedup_between(&base->total, &other->total),
                        rows_host_speedup(before, after, summed_figure(after)));
}
