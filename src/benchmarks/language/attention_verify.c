/* Attention in doubles, for every output.

   An output is y = sum of p v, where the p sum to 1. With V the largest |v| of its cache head, its
   error has three parts, counted in unit roundoffs:

   - The sum's own: sum_roundings of V, which is at least the sum of |p v|.
   - That of the total which divides it: a chain of n positive terms, so 64 + 4 sqrt(n) of |y|.
   - That of the weights. No score, and no sum of its terms' magnitudes, is above S = |q| max |k| /
     sqrt(D). A score is off by sum_roundings of S, and by 8 S more after it is scaled, the peak is
     subtracted and the base is changed. That becomes its weight's relative error, to which the
     exponential adds 16. Such errors e move y by the sum of p e (v - y), and |v - y| is at most 2
   V. Those of different positions are independent, so they add as a root sum of squares, and the
     part shrinks with the Euclidean norm of p.

   The bound thus stays near 20 roundoffs of V for long rows, below what one lost position does.
   Where errors can share a sign, the chains and the weights get their worst cases. */
#include "benchmarks/common/reference.h"
#include "benchmarks/language/attention.h"

enum {
  ROWS = 8,  /* that are computed together, in a vector's lanes */
  LINES = 4, /* positions or columns that are computed together */
  RUN = 64   /* positions whose values stay in the cache */
};

typedef double row_lanes[ROWS];

typedef struct {
  cls_job *job;
  attention_problem p;
  double *keys, *values; /* of one cache head */
  double longest_key, largest_value;
  row_lanes *queries, *weights, *sums; /* by column, by position and by column */
  double *line, *scales;
} workspace;

/* Half of the lanes. Left to itself, the compiler would vectorise along the terms. */
typedef double half_lanes
    __attribute__((vector_size(sizeof(row_lanes) / 2), aligned(8), may_alias));

static inline void add_block(row_lanes *to, const double *scalars, size_t line_pitch,
                             size_t term_pitch, const double *panel, size_t terms) {
  half_lanes sums[2 * LINES] = {{0}};
  for (size_t term = 0; term < terms; term++) {
#pragma GCC unroll 8
    for (size_t at = 0; at < CLS_LENGTH(sums); at++)
      sums[at] += scalars[at / 2 * line_pitch + term * term_pitch] *
                  ((const half_lanes *)panel)[2 * term + at % 2];
  }
#pragma GCC unroll 8
  for (size_t at = 0; at < CLS_LENGTH(sums); at++)
    ((half_lanes *)to)[at] += sums[at];
}

/* to[line] += the sum over the terms of scalars[line, term] x panel[term], for LINES lines. */
static void add_products(row_lanes *to, const double *scalars, size_t line_pitch, size_t term_pitch,
                         const double *panel, size_t terms);
DEFINE_WITH_WIDE_VECTORS(add_products,
                         (row_lanes * to, const double *scalars, size_t line_pitch,
                          size_t term_pitch, const double *panel, size_t terms),
                         add_block, to, scalars, line_pitch, term_pitch, panel, terms)

static double length_of(const double *values, size_t count) {
  double squares = 0;
  for (size_t at = 0; at < count; at++)
    squares += values[at] * values[at];
  return sqrt(squares);
}

static void read_cache(workspace *work, uint64_t kv_head) {
  size_t width = (size_t)work->p.width, count = (size_t)work->p.positions * width;
  cls_read(work->job, "k", kv_head * count, count, work->keys);
  cls_read(work->job, "v", kv_head * count, count, work->values);
  double longest = 0, largest = 0;
  for (size_t at = 0; at < count; at += width)
    longest = fmax(longest, length_of(work->keys + at, width));
  for (size_t at = 0; at < count; at++)
    largest = fabs(work->values[at]) > largest ? fabs(work->values[at]) : largest;
  work->longest_key = longest;
  work->largest_value = largest;
}

/* One head of one query. */
typedef struct {
  uint64_t start;     /* in q and y */
  size_t seen;        /* positions */
  double score_limit; /* S */
  double total, norm; /* the weights' sum, and the Euclidean norm of p */
} query_row;

/* Reads row `number` of the cache head into a lane. */
static query_row read_row(workspace *work, uint64_t kv_head, uint64_t number, size_t lane) {
  const attention_problem *p = &work->p;
  uint64_t query = number / p->share, head = kv_head * p->share + number % p->share;
  query_row row = {.start = (query * p->heads + head) * p->width,
                   .seen = (size_t)(p->positions - p->queries + query + 1)};
  double factor = 1 / sqrt((double)p->width);
  cls_read(work->job, "q", row.start, (size_t)p->width, work->line);
  for (size_t at = 0; at < p->width; at++)
    work->queries[at][lane] = factor * work->line[at];
  row.score_limit = factor * length_of(work->line, (size_t)p->width) * work->longest_key;
  return row;
}

/* Turns a lane's first `count` scores into weights. */
static void weigh(workspace *work, query_row *row, size_t lane, size_t count) {
  double peak = -INFINITY, total = 0, squares = 0;
  for (size_t at = 0; at < row->seen; at++)
    peak = work->weights[at][lane] > peak ? work->weights[at][lane] : peak;
  for (size_t at = 0; at < count; at++) {
    double weight = at < row->seen ? exp(work->weights[at][lane] - peak) : 0;
    work->weights[at][lane] = weight;
    total += weight;
    squares += weight * weight;
  }
  row->total = total;
  row->norm = sqrt(squares) / total;
}

static void compare_row(workspace *work, const query_row *row, size_t lane) {
  cls_job *job = work->job;
  bool is_biased = job->has_supplied_inputs || cls_rounds_toward_zero(job);
  double seen = (double)row->seen, one = 1;
  double of_sum = sum_roundings(job, seen, &one, &one, 1);
  double of_total = 64 + 4 * sqrt(seen) + (is_biased ? seen : 0);
  double of_weight =
      (sum_roundings(job, (double)work->p.width, &one, &one, 1) + 8) * row->score_limit + 16;
  double of_largest = of_sum + 2 * of_weight * (is_biased ? 1 : row->norm);
  for (size_t at = 0; at < work->p.width; at++) {
    work->line[at] = work->sums[at][lane] / row->total;
    work->scales[at] =
        (of_largest * work->largest_value + of_total * fabs(work->line[at])) / SUM_ROUNDINGS;
  }
  cls_expect(job, "y", row->start, (size_t)work->p.width, work->line, .scale = work->scales,
             .roundings = SUM_ROUNDINGS);
}

static void check_rows(workspace *work, uint64_t kv_head, uint64_t top) {
  size_t count = (size_t)cls_min(ROWS, work->p.rows - top), width = (size_t)work->p.width;
  query_row rows[ROWS] = {{0}};
  for (size_t lane = 0; lane < count; lane++)
    rows[lane] = read_row(work, kv_head, top + lane, lane);
  size_t seen = rows[count - 1].seen;
  memset(work->weights, 0, (seen + LINES) * sizeof *work->weights);
  memset(work->sums, 0, (width + LINES) * sizeof *work->sums);
  for (size_t at = 0; at < seen; at += LINES)
    add_products(work->weights + at, work->keys + at * width, width, 1, *work->queries, width);
  for (size_t lane = 0; lane < count; lane++)
    weigh(work, rows + lane, lane, seen);
  for (size_t first = 0; first < seen; first += RUN)
    for (size_t column = 0; column < width; column += LINES)
      add_products(work->sums + column, work->values + first * width + column, 1, width,
                   work->weights[first], (size_t)cls_min(RUN, seen - first));
  for (size_t lane = 0; lane < count; lane++)
    compare_row(work, rows + lane, lane);
}

void attention_verify(cls_job *job) {
  attention_problem p = attention_problem_of(job);
  /* The last block of lines may reach past the end of each array. */
  uint64_t positions = p.positions + LINES, columns = p.width + LINES;
  workspace work = {job,
                    p,
                    .keys = cls_allocate(job, positions * p.width, sizeof(double)),
                    .values = cls_allocate(job, positions * p.width, sizeof(double)),
                    .queries = cls_allocate(job, columns, sizeof(row_lanes)),
                    .weights = cls_allocate(job, positions, sizeof(row_lanes)),
                    .sums = cls_allocate(job, columns, sizeof(row_lanes)),
                    .line = cls_allocate(job, columns, sizeof(double)),
                    .scales = cls_allocate(job, columns, sizeof(double))};
  for (uint64_t kv_head = 0; kv_head < p.kv_heads; kv_head++) {
    read_cache(&work, kv_head);
    for (uint64_t top = 0; top < p.rows; top += ROWS)
      check_rows(&work, kv_head, top);
  }
}
