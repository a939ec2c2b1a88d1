/* Prints models: their cases' shares first, so that the output ends with the totals. */
#include "analysis/models/print.h"

#include "analysis/compare/sum.h"
#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/models/models.h"
#include "analysis/wording.h"

#include <math.h>

static void add_shares(grid *out, const model *whole, const char *name, arena *pool) {
  row_list parts = parts_by_share(whole, pool);
  column_set naming = (PART_SET & ~ONLY(WEIGHT)) | varying_columns(parts, CASE_SET);
  for (size_t at = 0; at < parts.count; at++) {
    grid_add(out, COLOUR_NONE, at == 0 ? name : "");
    grid_add(out, COLOUR_NONE,
             case_name(row_without_defaults(parts.items[at], pool), naming, " ", pool));
    grid_add(out, COLOUR_NONE, row_text(parts.items[at], COLUMN_WEIGHT));
    grid_add(out, COLOUR_NONE, FIGURE(weighted_time(parts.items[at])));
    grid_add(out, COLOUR_NONE, percent_words(part_share(whole, parts.items[at]), pool));
    grid_add(out, COLOUR_YELLOW, doubt_word(parts.items[at]));
  }
}

static void print_shares(model_list models, const char *title, text_style style, arena *pool) {
  grid out = {style, .aligned = {.alignment = "llrrrl"}};
  column_set naming = model_naming(models);
  bool has_begun = false;
  for (const model *each = models.items; each < models.items + models.count; each++) {
    if (each->why_not)
      continue;
    if (!has_begun) {
      print_table_title(style, title);
      grid_add_titles(&out, CLS_WORDS("model", "case", "weight", "ms in all", "share", ""));
    }
    has_begun = true;
    add_shares(&out, each, model_name(each, naming, pool), pool);
  }
  if (has_begun)
    grid_print(&out);
}

static void add_total(grid *out, const model *whole, column_set naming, arena *pool) {
  interval time = whole->total.estimate, rate = inverse_of(time, 1000);
  grid_add(out, COLOUR_NONE, model_name(whole, naming, pool));
  grid_add(out, COLOUR_NONE, FIGURE(time.middle));
  grid_add(out, COLOUR_NONE, whole->why_not ? "" : interval_words(time, pool));
  grid_add(out, COLOUR_GREEN, FIGURE(rate.middle));
  grid_add(out, COLOUR_NONE, whole->why_not ? "" : interval_words(rate, pool));
  grid_add(out, COLOUR_YELLOW,
           whole->why_not ? arena_format(pool, "no total: %s", whole->why_not)
                          : doubt_word(&whole->name));
}

bool print_models(row_list rows, text_style style, arena *pool) {
  model_list models = find_models(rows, pool);
  if (!models.count)
    return false;
  print_shares(models, "Where each model's time goes", style, pool);
  print_table_title(style, "Models");
  grid out = {style, .aligned = {.alignment = "lrlrll"}};
  grid_add_titles(&out,
                  CLS_WORDS("model", "total ms", "95% interval", "a second", "95% interval", ""));
  column_set naming = model_naming(models);
  for (size_t at = 0; at < models.count; at++)
    add_total(&out, &models.items[at], naming, pool);
  grid_print(&out);
  print_paragraph(style, COLOUR_NONE, models_caveat(models));
  return true;
}

static void add_side(grid *out, const model *whole) {
  double time = whole ? whole->total.estimate.middle : NAN;
  grid_add(out, COLOUR_NONE, FIGURE(time));
  grid_add(out, COLOUR_NONE, FIGURE(1000 / time));
}

static void add_change(grid *out, const model *base, const model *other, const comparison *both,
                       arena *pool) {
  const char *mismatch = models_mismatch(base, other, both->ignored, pool);
  /* A side that lacks one of the other's cases has no total, even if its file cannot tell. */
  bool are_whole = base && other && !base->why_not && !other->why_not;
  add_side(out, are_whole && base->parts.count < other->parts.count ? NULL : base);
  add_side(out, are_whole && other->parts.count < base->parts.count ? NULL : other);
  interval speedup = mismatch ? (interval){NAN, NAN, NAN} : models_speedup(base, other, pool);
  verdict outcome = (verdict)judge_speedup(speedup, both->threshold);
  grid_add(out, COLOUR_NONE, FIGURE(speedup.middle));
  grid_add(out, COLOUR_NONE, mismatch ? "" : interval_words(speedup, pool));
  if (mismatch)
    grid_add(out, COLOUR_YELLOW, arena_format(pool, "not compared: %s", mismatch));
  else
    grid_add(out, verdict_colour(outcome),
             arena_format(pool, "%s%s", verdict_names[outcome], unverified_mark(&other->name)));
}

void print_model_changes(const comparison *both, text_style style, bool lists_cases, arena *pool) {
  model_list bases = find_models(both->base.rows, pool);
  model_list others = find_models(both->other.rows, pool);
  row_list names = rows_joined(bases.names, others.names, pool);
  if (!names.count)
    return;
  if (lists_cases) {
    print_shares(bases, "Where each model's time goes, in the base", style, pool);
    print_shares(others, "Where each model's time goes, in the other", style, pool);
  }
  column_set key = (model_naming(bases) | model_naming(others)) & ~both->ignored;
  column_set naming = ONLY(LABEL) | varying_columns(names, key);
  grouping matches = group_rows(names, key, pool);
  const model **in_base = arena_allocate(pool, matches.count, sizeof *in_base);
  const model **in_other = arena_allocate(pool, matches.count, sizeof *in_other);
  for (size_t at = 0; at < bases.count; at++)
    in_base[matches.group_of[at]] = &bases.items[at];
  for (size_t at = 0; at < others.count; at++)
    in_other[matches.group_of[bases.count + at]] = &others.items[at];
  grid out = {style, .aligned = {.alignment = "lrrrrrll"}};
  grid_add_titles(&out, CLS_WORDS("model", "base ms", "a second", "other ms", "a second", "speedup",
                                  "95% interval", "verdict"));
  for (size_t at = 0; at < matches.count; at++) {
    grid_add(&out, COLOUR_NONE, model_name(in_base[at] ? in_base[at] : in_other[at], naming, pool));
    add_change(&out, in_base[at], in_other[at], both, pool);
  }
  grid_print(&out);
}
