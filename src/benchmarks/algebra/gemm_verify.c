/* Checks a matrix product: in full where that is cheap, else by sampled rows and a projection.

   The projection is Freivalds' test, on each run of columns: the weighted sum of a row of c over
   the run must equal that row of op(a) times the weighted sum of op(b)'s columns. The full check is
   the same with runs of one. Weights are whole, so the exact run stays exact, and odd, so no error
   vanishes modulo 2^32. Their signs are random, so the elements' rounding errors add up as a root
   sum of squares, and so do their scales. */
#include "benchmarks/algebra/gemm_verify.h"

#include "benchmarks/common/half_arithmetic.h"
#include "benchmarks/common/reference.h"

enum {
  TILE = 64,             /* lines and terms that are read at a time */
  LANES = 4,             /* independent sums, which the compiler can vectorise */
  MOST_SUMS = 1 << 18,   /* in memory at once */
  BUDGET = 1 << 25,      /* multiply-adds that are cheap */
  LONGEST_RUN = 2048,    /* longer ones would dilute a wrong element too much */
  LONGEST_HALF_RUN = 256 /* likewise, under the wider bound of half arithmetic */
};

typedef struct {
  double sum, scale;
  double peak; /* the largest partial sum */
} total;

/* Lines of TILE terms. */
typedef double tile[TILE][TILE];

typedef struct {
  cls_job *job;
  gemm_problem p;
  gemm_matrix a, b;
  const char *c;
  const uint64_t *rows; /* NULL for all of them */
  uint64_t run;
  double roundings;
  half_bound halves;
  tile lines, folded, folded_scales;
} check;

typedef struct {
  uint64_t first;
  size_t count;
} range;

static range range_from(uint64_t first, uint64_t most, uint64_t end) {
  return (range){first, (size_t)cls_min(most, end - first)};
}

static double weight_of(const check *self, uint64_t column) {
  uint64_t bits = (column + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
  return self->run == 1 ? 1 : (double)((bits >> 40 & 1023) | 1025) * (bits >> 63 ? -1 : 1);
}

static void read_values(check *self, const gemm_matrix *matrix, uint64_t first, size_t count,
                        double *values) {
  if (matrix->read)
    matrix->read(self->job, matrix->context, first, count, values);
  else
    cls_read(self->job, matrix->buffer, first, count, values);
}

/* Reads lines of an operand that has `all` of them, whichever way it is stored. */
static void read_lines(check *self, const gemm_matrix *matrix, bool along_k, uint64_t all,
                       range lines, range terms, double (*to)[TILE]) {
  double across[TILE];
  for (size_t line = 0; along_k && line < lines.count; line++)
    read_values(self, matrix, (lines.first + line) * self->p.k + terms.first, terms.count,
                to[line]);
  for (size_t term = 0; !along_k && term < terms.count; term++) {
    read_values(self, matrix, (terms.first + term) * all + lines.first, lines.count, across);
    for (size_t line = 0; line < lines.count; line++)
      to[line][term] = across[line];
  }
}

static void read_rows(check *self, range rows, range terms) {
  if (!self->rows)
    read_lines(self, &self->a, !self->p.trans_a, self->p.m, rows, terms, self->lines);
  for (size_t at = 0; self->rows && at < rows.count; at++)
    read_lines(self, &self->a, !self->p.trans_a, self->p.m, (range){self->rows[rows.first + at], 1},
               terms, self->lines + at);
}

/* Replaces each run of op(b)'s columns by one line: their weighted sum. */
static void fold_columns(check *self, range runs, range terms) {
  uint64_t end = cls_min((runs.first + runs.count) * self->run, self->p.n);
  memset(self->folded, 0, runs.count * sizeof *self->folded);
  memset(self->folded_scales, 0, runs.count * sizeof *self->folded);
  for (uint64_t first = runs.first * self->run; first < end; first += TILE) {
    range columns = range_from(first, TILE, end);
    read_lines(self, &self->b, self->p.trans_b, self->p.n, columns, terms, self->lines);
    for (size_t at = 0; at < columns.count; at++) {
      uint64_t run = (first + at) / self->run - runs.first;
      double weight = weight_of(self, first + at);
      for (size_t term = 0; term < terms.count; term++) {
        double value = weight * self->lines[at][term];
        self->folded[run][term] += value;
        self->folded_scales[run][term] += self->run == 1 ? fabs(value) : value * value;
      }
    }
  }
  for (size_t run = 0; self->run > 1 && run < runs.count; run++)
    for (size_t term = 0; term < terms.count; term++)
      self->folded_scales[run][term] = sqrt(self->folded_scales[run][term]);
}

static void add_products(total *to, const double *row, const double *values, const double *scales,
                         size_t count) {
  double sums[LANES] = {0}, magnitudes[LANES] = {0};
  size_t whole = count - count % LANES;
  for (size_t at = 0; at < whole; at += LANES) {
    for (size_t lane = 0; lane < LANES; lane++) {
      sums[lane] += row[at + lane] * values[at + lane];
      magnitudes[lane] += fabs(row[at + lane]) * scales[at + lane];
    }
  }
  for (size_t at = whole; at < count; at++) {
    to->sum += row[at] * values[at];
    to->scale += fabs(row[at]) * scales[at];
  }
  to->sum += (sums[0] + sums[1]) + (sums[2] + sums[3]);
  to->scale += (magnitudes[0] + magnitudes[1]) + (magnitudes[2] + magnitudes[3]);
  to->peak = fabs(to->sum) > to->peak ? fabs(to->sum) : to->peak;
}

static void multiply(check *self, range rows, range runs, total *totals) {
  memset(totals, 0, rows.count * runs.count * sizeof *totals);
  for (uint64_t first = 0; first < self->p.k; first += TILE) {
    range terms = range_from(first, TILE, self->p.k);
    fold_columns(self, runs, terms);
    for (size_t done = 0; done < rows.count; done += TILE) {
      range some = range_from(rows.first + done, TILE, rows.first + rows.count);
      read_rows(self, some, terms);
      for (size_t row = 0; row < some.count; row++)
        for (size_t run = 0; run < runs.count; run++)
          add_products(totals + (done + row) * runs.count + run, self->lines[row],
                       self->folded[run], self->folded_scales[run], terms.count);
    }
  }
}

/* Reduces an integer sum modulo 2^32, as the device does. The remainder is small enough for a
   double to multiply exactly. */
static double wrapped(const check *self, double value) {
  return cls_is_float(self->job->precision) ? value : value - 0x1p32 * rint(value * 0x1p-32);
}

/* Errors grow with the partial sums, even where those cancel in the end. */
static void widen_bound(check *self, const total *totals, size_t count) {
  for (size_t at = 0; self->job->has_supplied_inputs && at < count; at++)
    self->roundings = fmax(self->roundings, sum_roundings(self->job, (double)self->p.k,
                                                          &totals[at].peak, &totals[at].scale, 1));
}

static void compare_elements(check *self, uint64_t start, size_t count, const total *totals) {
  double sums[CLS_BLOCK], scales[CLS_BLOCK], old[CLS_BLOCK];
  for (size_t done = 0; done < count; done += CLS_BLOCK) {
    size_t length = cls_block_length(done, count);
    for (size_t at = 0; at < length; at++) {
      sums[at] = self->p.alpha * wrapped(self, totals[done + at].sum);
      scales[at] = fabs(self->p.alpha) * (totals[done + at].scale + self->halves.least_scale);
    }
    if (self->p.beta != 0) {
      cls_read(self->job, "c0", start + done, length, old);
      add_terms(sums, scales, old, self->p.beta, length);
    }
    cls_expect(self->job, self->c, start + done, length, sums, .scale = scales,
               .roundings = self->roundings + self->halves.roundings);
  }
}

static void compare_rows(check *self, range rows, range columns, const total *totals) {
  size_t adjacent = !self->rows && columns.count == self->p.n ? rows.count : 1;
  for (size_t at = 0; at < rows.count; at += adjacent) {
    uint64_t row = self->rows ? self->rows[rows.first + at] : rows.first + at;
    compare_elements(self, row * self->p.n + columns.first, adjacent * columns.count,
                     totals + at * columns.count);
  }
}

/* The weighted sum of a run of c or c0, and the root sum of squares of its terms. `least` is
   added to each element's magnitude. */
static total project(check *self, const char *name, uint64_t first, const double *weights,
                     size_t count, double least) {
  double values[LONGEST_RUN], sum = 0, squares = 0;
  cls_read(self->job, name, first, count, values);
  for (size_t at = 0; at < count; at++) {
    double size = weights[at] * (fabs(values[at]) + least);
    sum += weights[at] * values[at];
    squares += size * size;
  }
  return (total){.sum = sum, .scale = sqrt(squares)};
}

/* Errors and scales are divided by the weights' Euclidean norm, which makes them comparable to one
   element's. Storing c in fp16 adds an error whose nine standard deviations are 4 roundoffs of the
   root sum of squares. Below 2^-14 halves are subnormal, and that error stops shrinking. A
   device that flushes them may err by all of 2^-14, which is one roundoff of 2^-3. */
static void compare_runs(check *self, range rows, range runs, const total *totals) {
  const gemm_problem *p = &self->p;
  double least = self->job->device->flushes_half_subnormals ? 0x1p-3 : 0x1p-14;
  for (size_t run = 0; run < runs.count; run++) {
    range columns = range_from((runs.first + run) * self->run, self->run, p->n);
    double weights[LONGEST_RUN], length = 0;
    for (size_t at = 0; at < columns.count; at++) {
      weights[at] = weight_of(self, columns.first + at);
      length = hypot(length, weights[at]);
    }
    for (size_t row = 0; row < rows.count; row++) {
      uint64_t first = (rows.first + row) * p->n + columns.first;
      total product = totals[row * runs.count + run], old = {0};
      total actual = project(self, self->c, first, weights, columns.count, least);
      if (p->beta != 0)
        old = project(self, "c0", first, weights, columns.count, 0);
      product.scale += self->halves.least_scale * length;
      double expected = p->alpha * wrapped(self, product.sum) + p->beta * wrapped(self, old.sum);
      cls_expect_small(self->job, self->c, "projection", first,
                       fabs(wrapped(self, actual.sum - expected)) / length,
                       (fabs(p->alpha) * product.scale + fabs(p->beta) * old.scale) / length,
                       self->roundings + self->halves.roundings, 4 * actual.scale / length);
    }
  }
}

static void check_rows(check *self, const uint64_t *chosen, uint64_t row_count, uint64_t run) {
  self->rows = chosen;
  self->run = run;
  uint64_t run_count = cls_divide_up(self->p.n, run), across = cls_min(run_count, TILE);
  uint64_t down = cls_min(row_count, MOST_SUMS / across);
  total *totals = cls_allocate(self->job, down * across, sizeof *totals);
  for (uint64_t top = 0; top < row_count; top += down) {
    for (uint64_t left = 0; left < run_count; left += across) {
      range rows = range_from(top, down, row_count), runs = range_from(left, across, run_count);
      multiply(self, rows, runs, totals);
      widen_bound(self, totals, rows.count * runs.count);
      (run > 1 ? compare_runs : compare_rows)(self, rows, runs, totals);
    }
  }
}

void gemm_verify_product(cls_job *job, gemm_problem p, gemm_matrix a, gemm_matrix b,
                         const char *c) {
  check *self = cls_allocate(job, 1, sizeof *self);
  self->job = job;
  self->p = p;
  self->a = a;
  self->b = b;
  self->c = c;
  self->roundings = generated_sum_roundings(job, (double)p.k);
  self->halves = half_sum_bound(job, p.k, cls_min(p.k, HALF_CHAIN));
  /* The first and last rows, and those on both sides of the usual tiles' boundaries. */
  uint64_t seams[] = {0, 63 % p.m, 64 % p.m, 127 % p.m, 128 % p.m, p.m - 1};
  /* Summing a run on the host rounds too. In fp64 that is negligible only while the run is no
     longer than K. */
  double wanted = ceil((double)p.m * (double)p.n * (double)p.k / BUDGET);
  double longest = computes_in_halves(job) ? LONGEST_HALF_RUN : LONGEST_RUN;
  uint64_t run = cls_min((uint64_t)fmin(wanted, longest), cls_min(p.n, p.k));
  if (p.m <= CLS_LENGTH(seams) + 2)
    run = 1;
  if (run > 1)
    check_rows(self, seams, CLS_LENGTH(seams), 1);
  check_rows(self, NULL, p.m, run);
}

void gemm_verify(cls_job *job) {
  gemm_verify_product(job, gemm_problem_of(job), (gemm_matrix){.buffer = "a"},
                      (gemm_matrix){.buffer = "b"}, "c");
}
