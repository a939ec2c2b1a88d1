/* Prints the rankings of memory modes, and puts the summary's other tables in order. */
#include "analysis/summary/summary.h"

#include "analysis/compare/lateness.h"
#include "analysis/descriptor.h"
#include "analysis/devices.h"
#include "analysis/figures.h"
#include "analysis/frames/print.h"
#include "analysis/models/print.h"
#include "analysis/summary/advice.h"
#include "analysis/summary/knobs.h"
#include "analysis/summary/peaks.h"
#include "analysis/summary/winners.h"
#include "analysis/wording.h"
#include "results/csv_write.h"

#include <math.h>

static const char *note_of(const mode_ranking *found, arena *pool) {
  text note = {0};
  if (row_is_unverified(found->best))
    text_add(&note, "unverified");
  for (memory_mode mode = 0; row_is_ok(found->best) && mode < MODE_COUNT; mode++) {
    if (found->rows[mode] && row_is_unverified(found->rows[mode])) {
      text_separate(&note, "; ");
      text_format(&note, "%s is unverified", mode_names[mode]);
    }
  }
  if (found->lead_is_in_kernels) {
    text_separate(&note, "; ");
    text_add(&note, "mostly kernel time");
  }
  if (!row_keeps_up(found->best)) {
    text_separate(&note, "; ");
    text_add(&note, "no mode keeps up");
  }
  return keep_text(&note, pool);
}

static const char *gain_over_copy(const mode_ranking *found, arena *pool) {
  if (isnan(found->over_copy.middle))
    return "-";
  trend verdict = judge_speedup(found->over_copy, DEFAULT_THRESHOLD);
  /* Copy may be the best only by chance, and then another mode's gain is not ruled out. */
  for (memory_mode mode = 0; found->best == found->copy && mode < MODE_COUNT; mode++)
    if (!isnan(found->gains[mode].middle) &&
        judge_speedup(found->gains[mode], DEFAULT_THRESHOLD) == TREND_UNCLEAR)
      verdict = TREND_UNCLEAR;
  if (verdict != TREND_FASTER)
    return verdict == TREND_SAME ? "no gain" : "unclear";
  return arena_format(pool, "%.2fx", found->over_copy.middle);
}

static void add_line(grid *out, const char *name, const mode_ranking *found, arena *pool) {
  grid_add(out, COLOUR_NONE, name);
  grid_add(out, found->winner_count == 1 ? COLOUR_GREEN : COLOUR_NONE, winners_words(found, pool));
  grid_add(out, COLOUR_NONE,
           found->winner_count ? FIGURE(row_number(found->best, COLUMN_TOTAL_MS)) : "-");
  grid_add(out, COLOUR_NONE, found->copy ? FIGURE(row_number(found->copy, COLUMN_TOTAL_MS)) : "-");
  grid_add(out, COLOUR_NONE, gain_over_copy(found, pool));
  grid_add(out, COLOUR_YELLOW, note_of(found, pool));
}

static bool print_winners(row_list rows, text_style style, arena *pool) {
  mode_rankings all = rank_modes(rows, pool);
  if (!all.count)
    return false;
  row_list cases = {arena_allocate(pool, all.count, sizeof *cases.items), all.count};
  bool has_kernel_lead = false;
  for (size_t at = 0; at < all.count; at++) {
    cases.items[at] = all.items[at].best;
    has_kernel_lead |= all.items[at].lead_is_in_kernels;
  }
  const char **names = case_names(cases, 0, RANKED_CASE_SET, pool);
  print_table_title(style, "Fastest memory mode, end to end");
  grid out = {style, .aligned = {.alignment = "llrrrl"}};
  grid_add_titles(&out, CLS_WORDS("case", "winner", "total ms", "copy ms", "over copy", ""));
  for (size_t at = 0; at < all.count; at++) {
    const char *knobs = all.items[at].sweeps_knobs ? row_text(cases.items[at], COLUMN_TUNING) : "";
    add_line(&out, arena_format(pool, "%s%s%s", names[at], knobs[0] ? " " : "", knobs),
             &all.items[at], pool);
  }
  if (all.sum.best)
    add_line(&out, arena_format(pool, "sum of the %zu", all.count), &all.sum, pool);
  grid_print(&out);
  if (has_kernel_lead)
    print_paragraph(style, COLOUR_NONE,
                    "Mostly kernel time: the same kernels ran faster in the winner's memory, which "
                    "gained more than the mode saved on transfers.");
  return true;
}

/* Whether to print the peaks. Transfers that come with workloads and no other probe get none, since
 * the table of winners covers them. */
static bool has_peaks(row_list rows) {
  bool has_workload = false, has_transfer = false;
  for (const row **each = rows.items; each < rows.items + rows.count; each++) {
    if (row_is_probe(*each) && !row_is_transfer(*each))
      return true;
    has_transfer |= row_is_transfer(*each);
    has_workload |= !row_is_probe(*each);
  }
  return has_transfer && !has_workload;
}

static void print_advice(row_list rows, text_style style, arena *pool) {
  named_row_lists devices = name_groups(rows, ONLY(DEVICE), pool);
  for (const named_rows *each = devices.items; each < devices.items + devices.count; each++) {
    mode_advice advice = advise_mode(each->rows, pool);
    if (!advice.action)
      continue;
    print_list(style, arena_format(pool, "What to do on %s", each->name),
               arena_format(pool, "%s %s", advice.action, advice.reason), advice.remarks);
  }
}

/* The details come first, so that the answers are what stays on the screen. */
bool summary_print(row_list rows, text_style style) {
  arena pool = {0};
  frame_choices frames = choose_frames(rows, &pool);
  bool has_printed = print_winners(frames.others, style, &pool);
  has_printed |= print_best_knobs(rows_measured(rows, "kernel", &pool), style, &pool);
  has_printed |= !style.is_markdown && has_peaks(rows) && print_peaks(style.stream, rows);
  has_printed |= print_stages(rows, style, &pool);
  print_advice(rows, style, &pool);
  has_printed |= print_frame_choices(frames, style, &pool);
  has_printed |= print_models(rows, style, &pool);
  const char *caveat = has_printed ? half_caveat(rows, &pool) : NULL;
  if (caveat)
    print_paragraph(style, COLOUR_YELLOW, caveat);
  arena_free(&pool);
  return has_printed;
}

void summary_print_csv(row_list rows, FILE *stream) {
  const column_set naming = (CASE_SET & ~ONLY(MEMORY)) | ONLY(DEVICE);
  arena pool = {0};
  text lines = {0};
  FOR_EACH_COLUMN (each, naming)
    text_format(&lines, "%s,", columns[each].name);
  text_add(&lines, "winners,over_copy,over_copy_low,over_copy_high,note\n");
  mode_rankings all = rank_modes(rows, &pool);
  for (const mode_ranking *found = all.items; found < all.items + all.count; found++) {
    FOR_EACH_COLUMN (each, naming) {
      csv_add_cell(&lines, found->best, each);
      text_add(&lines, ",");
    }
    for (size_t at = 0; at < found->winner_count; at++)
      text_format(&lines, "%s%s", at ? " " : "", found->winners[at]);
    interval gain = found->over_copy;
    const double figures[] = {gain.middle, isfinite(gain.high) ? gain.low : NAN, gain.high};
    for (size_t at = 0; at < CLS_LENGTH(figures); at++) {
      text_add(&lines, ",");
      csv_add_number(&lines, exact_figure_of(figures[at]).string);
    }
    text_add(&lines, ",");
    csv_add_text(&lines, note_of(found, &pool));
    text_add(&lines, "\n");
  }
  fputs(text_string(&lines), stream);
  text_free(&lines);
  arena_free(&pool);
}
