/* The report's latency of frames against their deadline, and the stages of chains. */
#include "analysis/compare/lateness.h"
#include "analysis/compare/row_measurement.h"
#include "analysis/frames/choice.h"
#include "analysis/frames/stages.h"
#include "analysis/report/parts.h"

#include <math.h>

enum { MOST_BARS = 48 };

/* The series' colours. */
enum { OTHER = 0, LATE = 1, CHOSEN = 2 };

static const char *describe_paced(const row *chosen, arena *pool) {
  if (!row_keeps_up(chosen))
    return arena_format(pool, "%s of its frames are late, and it ends %s a second.",
                        percent_words(row_number(chosen, COLUMN_LATE), pool),
                        READABLE(row_throughput(chosen)));
  return arena_format(pool, "No frame was late. %s %s ms, which is %s of the %s ms between frames.",
                      has_p99(chosen) ? "99% took at most" : "The longest took",
                      READABLE(tail_latency(chosen)), percent_words(budget_share(chosen), pool),
                      READABLE(1000 / row_number(chosen, COLUMN_RATE)));
}

static const char *describe_unpaced(const row *chosen, arena *pool) {
  interval rate = row_measurement(chosen, OF_THROUGHPUT, NULL).estimate;
  return arena_format(pool, "It ends %s frames a second (95%% interval: %s), each after %s ms.",
                      READABLE(rate.middle), interval_words(rate, pool),
                      READABLE(row_total(chosen).middle));
}

static void answer(report *self, const frame_choice *choice, const char *subject) {
  const row *chosen = choice->chosen;
  if (!chosen) {
    add_answer(self, TONE_BAD, subject, "No mode ran.", "");
    return;
  }
  arena *pool = self->pool;
  bool keeps_up = row_keeps_up(chosen);
  row_list failed = rows_where(choice->rows, row_has_failed, pool);
  text words = {0};
  text_add(&words, (row_is_paced(chosen) ? describe_paced : describe_unpaced)(chosen, pool));
  if (keeps_up && choice->ties.count) {
    add_mode_names(&words, " It ties with ", choice->ties, pool);
    text_format(&words, " (%s).", tie_words(choice->tie_bound, pool));
  }
  add_mode_names(&words, " Failed: ", failed, pool);
  text_add(&words, failed.count ? "." : "");
  add_answer(self,
             !keeps_up               ? TONE_BAD
             : doubt_word(chosen)[0] ? TONE_DOUBT
                                     : TONE_GOOD,
             subject,
             arena_format(pool, "%s %s%s.", keeps_up ? "Ship" : "None keeps up. The nearest is",
                          option_name(choice, chosen, pool), doubt_mark(chosen)),
             keep_text(&words, pool));
}

static chart_bar bar_of(const frame_choice *choice, const row *option, arena *pool) {
  chart_bar bar = {option_name(choice, option, pool), .mark = doubt_word(option),
                   .series = !row_keeps_up(option)      ? LATE
                             : option == choice->chosen ? CHOSEN
                                                        : OTHER};
  if (!row_is_paced(option)) {
    bar.value = row_measurement(option, OF_THROUGHPUT, NULL).estimate;
    bar.figure = arena_copy(pool, READABLE(bar.value.middle));
    return bar;
  }
  double late = row_number(option, COLUMN_LATE);
  bar.value = row_total(option);
  bar.tail = tail_latency(option);
  bar.limit = row_number(option, COLUMN_DEADLINE_MS);
  bar.figure = late > 0 ? arena_format(pool, "%s ms, %s late", READABLE(bar.value.middle),
                                       percent_words(late, pool))
                        : arena_format(pool, "%s %s ms", has_p99(option) ? "p99" : "max",
                                       READABLE(bar.tail));
  return bar;
}

static void add_chart(report *self, const frame_choice *choice) {
  bool is_paced = row_is_paced(choice->chosen);
  chart_bar bars[MOST_BARS] = {bar_of(choice, choice->chosen, self->pool)};
  size_t count = 1;
  for (const row **each = choice->rows.items; each < choice->rows.items + choice->rows.count;
       each++)
    if (*each != choice->chosen && row_total(*each).middle > 0 && count < MOST_BARS)
      bars[count++] = bar_of(choice, *each, self->pool);
  chart_axis scale = {.title = is_paced ? "ms from when a frame is due" : "frames a second"};
  /* The latency of a pipeline that falls behind grows without bound, and would hide the others. */
  for (size_t at = 0; at < count; at++)
    scale.ceiling = fmax(scale.ceiling, 2 * bars[at].limit);
  chart_add_bars(self->page, scale, bars, count);
  if (is_paced)
    text_add(self->page, "<ul class=\"legend\"><li><i class=\"phase s0\"></i>median</li>"
                         "<li><i class=\"phase s0 tail\"></i>99% of frames</li>"
                         "<li><i class=\"deadline\"></i>deadline</li></ul>\n");
}

static bool open_case(report *self, const row *record, column_set naming) {
  const column_set title = ONLY(BENCHMARK) | ONLY(SIZE);
  return open_figure(self, caption(self, record, title, 0),
                     short_caption(self, record, naming & ~title));
}

static void add_choice(report *self, const frame_choice *choice, column_set naming) {
  const row *first = choice->rows.items[0];
  answer(self, choice, short_caption(self, first, naming));
  if (!open_case(self, first, naming | ONLY(LABEL)))
    return;
  if (choice->chosen)
    add_chart(self, choice);
  add_caveats(self, choice->rows);
  close_figure(self);
}

/* Paced frames come first, since they are how an application runs. */
void add_frames(report *self) {
  const frame_choices *all = &self->frames;
  column_set naming = ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(PARAMS) | ONLY(RATE) | ONLY(DEVICE) |
                      varying_columns(all->firsts, PIPELINE_SET);
  for (int is_paced = 1; is_paced >= 0; is_paced--)
    for (size_t at = 0; at < all->count; at++)
      if (row_is_paced(all->firsts.items[at]) == is_paced)
        add_choice(self, &all->items[at], naming);
}

void add_stages(report *self) {
  row_list chains = rows_for_stages(self->rows, self->pool);
  for (const row **each = chains.items; each < chains.items + chains.count; each++) {
    if (!open_case(self, *each, CASE_SET | ONLY(DEVICE)))
      continue;
    stage_list stages = stages_of(*each, self->pool);
    chart_bar bars[MOST_BARS];
    size_t count = 0;
    for (; count < stages.count && count < MOST_BARS; count++) {
      double ms = stages.items[count].ms;
      bars[count] =
          (chart_bar){arena_format(self->pool, "%zu. %s", count + 1, stages.items[count].name),
                      arena_format(self->pool, "%s ms, %s", READABLE(ms),
                                   percent_words(ms / stages.sum, self->pool)),
                      .value = {ms, ms, ms}};
    }
    chart_add_bars(self->page, (chart_axis){.title = "kernel ms"}, bars, count);
    add_caveats(self, (row_list){each, 1});
    close_figure(self);
  }
}
