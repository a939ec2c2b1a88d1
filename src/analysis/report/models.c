/* The report's totals of models, and each case's share of them. */
#include "analysis/models/models.h"
#include "analysis/compare/sum.h"
#include "analysis/report/parts.h"

enum { MOST_TOTALS = 24, MOST_SHARES = 32, MOST_NAMED = 4 };

static const char *describe_total(const model *whole, arena *pool) {
  if (whole->why_not)
    return arena_format(pool, "no total, since %s", whole->why_not);
  interval rate = inverse_of(whole->total.estimate, 1000);
  return arena_format(pool, "%s%s a second (95%% interval: %s), or %s ms each%s",
                      cell_is(&whole->name, COLUMN_SCOPE, "kernel") ? "at most " : "",
                      READABLE(rate.middle), interval_words(rate, pool),
                      READABLE(whole->total.estimate.middle), doubt_mark(&whole->name));
}

/* `names` are those of one label's models. */
static void answer(report *self, row_list names, const char *label) {
  grouping devices = group_rows(names, ONLY(DEVICE), self->pool);
  text words = {0};
  answer_tone tone = TONE_PLAIN;
  for (size_t at = 0; at < devices.count && at < MOST_NAMED; at++) {
    const model *best = fastest_model(devices.items[at]);
    const char *name = caption(self, &best->name,
                               ONLY(DEVICE) | varying_columns(devices.items[at], MODEL_AXES), 0);
    text_format(&words, "%s%s%s%s.", devices.count > 1 ? "\n" : "", name, name[0] ? ": " : "",
                describe_total(best, self->pool));
    tone = best->why_not || doubt_word(&best->name)[0] ? TONE_DOUBT : tone;
  }
  text_add(&words, devices.count > MOST_NAMED ? "\nMore devices are below." : "");
  add_answer(self, tone, "", arena_format(self->pool, "%s:", label), keep_text(&words, self->pool));
}

static void add_totals(report *self, row_list names, const char *label) {
  column_set varying = varying_columns(names, MODEL_AXES | ONLY(DEVICE));
  if (!open_figure(
          self, label,
          caption(self, names.items[0], ((MODEL_AXES & CASE_SET) | ONLY(DEVICE)) & ~varying, 0)))
    return;
  grouping devices = group_rows(names, ONLY(DEVICE), self->pool);
  chart_bar bars[MOST_TOTALS];
  size_t count = 0;
  text_add(self->page, "<ul class=\"findings\">");
  for (size_t at = 0; at < names.count && at < MOST_TOTALS; at++) {
    const model *each = model_named(names.items[at]);
    const char *name = caption(self, &each->name, varying, varying);
    interval rate = inverse_of(each->total.estimate, 1000);
    if (each->why_not)
      markup_format(self->page, "<li><b class=\"costs\">No total%s%s:</b> %s</li>",
                    name[0] ? " for " : "", name, each->why_not);
    else
      bars[count++] =
          (chart_bar){name[0] ? name : label, arena_copy(self->pool, READABLE(rate.middle)), rate,
                      devices.group_of[at], .mark = doubt_word(&each->name)};
  }
  text_add(self->page, "</ul>\n");
  if (count)
    chart_add_bars(self->page, (chart_axis){.title = "a second"}, bars, count);
  close_figure(self);
}

static chart_bar share_bar(const char *name, double share, const char *mark, arena *pool) {
  return (chart_bar){
      name, percent_words(share, pool), {100 * share, 100 * share, 100 * share}, .mark = mark};
}

static void add_shares(report *self, const model *whole, column_set naming, const char *label) {
  /* Labels have little room, so a benchmark that all parts share is named once. */
  column_set part_naming =
      ONLY(SIZE) | ONLY(PARAMS) | varying_columns(whole->parts, ONLY(BENCHMARK));
  row shared = whole->name;
  shared.cells[COLUMN_BENCHMARK] = whole->parts.items[0]->cells[COLUMN_BENCHMARK];
  const char *name =
      caption(self, &shared, (naming | ONLY(BENCHMARK)) & ~(part_naming | ONLY(LABEL)), 0);
  if (!open_figure(self, arena_format(self->pool, "%s: where the time goes", label),
                   arena_format(self->pool, "%s%s%s ms in all", name, name[0] ? " · " : "",
                                READABLE(whole->total.estimate.middle))))
    return;
  row_list parts = parts_by_share(whole, self->pool);
  chart_bar bars[MOST_SHARES + 1];
  size_t count = 0;
  double rest = 1;
  for (; count < parts.count && count < MOST_SHARES; count++) {
    const row *part = parts.items[count];
    rest -= part_share(whole, part);
    bars[count] = share_bar(arena_format(self->pool, "%s× %s", row_text(part, COLUMN_WEIGHT),
                                         short_caption(self, part, part_naming)),
                            part_share(whole, part), doubt_word(part), self->pool);
  }
  if (count < parts.count)
    bars[count++] = share_bar(counted(parts.count - MOST_SHARES, "other case", self->pool), rest,
                              NULL, self->pool);
  chart_add_bars(self->page, (chart_axis){.title = "% of the total"}, bars, count);
  add_caveats(self, parts);
  close_figure(self);
}

static const char *label_of(const row *name, arena *pool) {
  return model_name(model_named(name), ONLY(LABEL), pool);
}

void add_models(report *self) {
  model_list models = find_models(self->rows, self->pool);
  grouping labels = group_rows(models.names, ONLY(LABEL), self->pool);
  for (const row_list *names = labels.items; names < labels.items + labels.count; names++) {
    answer(self, *names, label_of(names->items[0], self->pool));
    add_totals(self, *names, label_of(names->items[0], self->pool));
  }
  self->footnote = models_caveat(models);
  column_set naming = model_naming(models);
  for (const model *each = models.items; each < models.items + models.count; each++)
    if (!each->why_not)
      add_shares(self, each, naming, label_of(&each->name, self->pool));
}
