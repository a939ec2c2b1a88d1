/* Adds up times, and also round by round, for as many rounds as all rows have. */
#include "analysis/compare/sum.h"

#include "analysis/descriptor.h"
#include "analysis/figures.h"
#include "analysis/wording.h"

row_figure summed_figure(const row *record) {
  if (row_is_frames(record) && 1000 / row_throughput(record) < row_total(record).middle)
    return OF_PERIOD;
  return cell_is(record, COLUMN_SCOPE, "kernel") && row_number(record, COLUMN_KERNEL_MS) > 0 &&
                 !row_is_transfer(record)
             ? OF_KERNEL
             : OF_TOTAL;
}

static double weight_of(const row *record) {
  return row_is_weighted(record) ? row_number(record, COLUMN_WEIGHT) : 1;
}

double weighted_time(const row *record) {
  return weight_of(record) * row_measurement(record, summed_figure(record), NULL).estimate.middle;
}

/* The sum's batch joins the rows' batches, so two sums are compared in pairs only if every row
 * could be. */
measurement sum_times(row_list rows, arena *pool) {
  measurement sum = {{0, 0, 0}, true, SIZE_MAX, .batch = ""};
  measurement *parts = arena_allocate(pool, rows.count, sizeof *parts);
  bool has_rounds = true;
  text batches = {0};
  for (size_t at = 0; at < rows.count; at++) {
    measurement part = parts[at] =
        row_measurement(rows.items[at], summed_figure(rows.items[at]), pool);
    double weight = weight_of(rows.items[at]);
    sum.estimate.middle += weight * part.estimate.middle;
    sum.estimate.low += weight * part.estimate.low;
    sum.estimate.high += weight * part.estimate.high;
    sum.round_count = part.round_count < sum.round_count ? part.round_count : sum.round_count;
    has_rounds = has_rounds && part.rounds && part.batch[0];
    text_add(&batches, part.batch);
  }
  double *rounds = has_rounds ? arena_allocate(pool, sum.round_count, sizeof *rounds) : NULL;
  for (size_t at = 0; rounds && at < rows.count; at++)
    for (size_t round = 0; round < sum.round_count; round++)
      rounds[round] += weight_of(rows.items[at]) * parts[at].rounds[round];
  sum.rounds = rounds;
  sum.batch = keep_text(&batches, pool);
  return sum;
}
