/* Softmax in doubles, in three passes over each row. */
#include "benchmarks/common/stream.h"
#include "benchmarks/network/softmax.h"

#include <math.h>

enum { STEPS = 256 }; /* of the table, from one whole power to the next */

typedef struct {
  double table[INPUT_RANGE * STEPS + 1]; /* e^-(step / STEPS) */
  double x[CLS_BLOCK], powers[CLS_BLOCK], scales[CLS_BLOCK];
  double highest, lowest; /* of the row */
} workspace;

static void find_range(cls_job *job, workspace *work, uint64_t start, uint64_t length) {
  double highest = -INFINITY, lowest = INFINITY;
  for (uint64_t first = 0; first < length; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, length);
    cls_read(job, "x", start + first, count, work->x);
    for (size_t at = 0; at < count; at++) {
      highest = highest > work->x[at] ? highest : work->x[at];
      lowest = lowest < work->x[at] ? lowest : work->x[at];
    }
  }
  work->highest = highest;
  work->lowest = lowest;
}

/* e^(x - highest), within two roundoffs. Calling exp for each element would be half of a case's
   time on the host, so it fills a table, and Taylor's series spans the steps: its next term is
   2^-57. */
static void read_powers(cls_job *job, workspace *work, uint64_t first, size_t count) {
  cls_read(job, "x", first, count, work->x);
  if (!(work->highest - work->lowest <= INPUT_RANGE)) {
    for (size_t at = 0; at < count; at++)
      work->powers[at] = exp(work->x[at] - work->highest);
    return;
  }
  for (size_t at = 0; at < count; at++) {
    double below = work->highest - work->x[at];
    int step = (int)(below * STEPS);
    double rest = (double)step / STEPS - below, square = rest * rest, power = work->table[step];
    double higher = 1.0 / 2 + rest * (1.0 / 6) + square * (1.0 / 24 + rest * (1.0 / 120));
    work->powers[at] = power + power * (rest + square * higher);
  }
}

static double sum_of_powers(cls_job *job, workspace *work, uint64_t start, uint64_t length) {
  long double total = 0;
  for (uint64_t first = 0; first < length; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, length);
    read_powers(job, work, start + first, count);
    double sum = count % 2 ? work->powers[count - 1] : 0;
    for (size_t at = 0; at < count / 2; at++)
      sum += work->powers[at] + work->powers[count / 2 + at];
    total += sum;
  }
  return (double)total;
}

static void verify_row(cls_job *job, workspace *work, uint64_t start, uint64_t length,
                       double roundings) {
  find_range(job, work, start, length);
  double factor = 1 / sum_of_powers(job, work, start, length), *y = work->powers;
  bool is_wide = work->highest - work->lowest > INPUT_RANGE;
  for (uint64_t first = 0; first < length; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, length);
    read_powers(job, work, start + first, count);
    for (size_t at = 0; at < count; at++)
      y[at] *= factor;
    /* An exponent's rounding grows with it, and becomes the power's relative error. */
    for (size_t at = 0; is_wide && at < count; at++) {
      double below = work->highest - work->x[at];
      work->scales[at] = below > INPUT_RANGE && y[at] > 0 ? y[at] * below / INPUT_RANGE : y[at];
    }
    cls_expect(job, "y", start + first, count, y, .scale = is_wide ? work->scales : y,
               .roundings = roundings);
  }
}

void softmax_verify(cls_job *job) {
  workspace *work = cls_allocate(job, 1, sizeof *work);
  for (size_t step = 0; step < CLS_LENGTH(work->table); step++)
    work->table[step] = exp(-(double)step / STEPS);
  layer shape = rows_of(job);
  double roundings = long_sum_roundings(job, shape.columns);
  for (uint64_t row = 0; row < shape.rows; row++)
    verify_row(job, work, row * shape.columns, shape.columns, roundings);
}
