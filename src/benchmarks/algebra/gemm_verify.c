/* Checks a matrix product: in full where that is cheap, else by projection and sampled rows. */
#include "benchmarks/algebra/gemm.h"
#include "benchmarks/common/reference.h"

enum { BATCH = 16 }; /* rows checked in one pass over b */

static void read_strided(cls_job *job, const char *name, uint64_t first, uint64_t stride,
                         size_t count, double *values) {
  if (stride == 1)
    cls_read(job, name, first, count, values);
  else
    for (size_t at = 0; at < count; at++)
      cls_read(job, name, first + at * stride, 1, values + at);
}

/* Compares up to CLS_BLOCK columns of the given rows with their definition. */
static void verify_block(cls_job *job, const gemm_problem *p, const uint64_t *rows,
                         size_t row_count, uint64_t first) {
  double sums[BATCH][CLS_BLOCK] = {{0}}, scales[BATCH][CLS_BLOCK] = {{0}}, line[CLS_BLOCK];
  size_t count = cls_block_length(first, p->n);
  for (uint64_t k = 0; k < p->k; k++) {
    read_strided(job, "b", p->trans_b ? first * p->k + k : k * p->n + first, p->trans_b ? p->k : 1,
                 count, line);
    for (size_t at = 0; at < row_count; at++) {
      double a = 0;
      cls_read(job, "a", p->trans_a ? k * p->m + rows[at] : rows[at] * p->k + k, 1, &a);
      add_terms(sums[at], scales[at], line, p->alpha * a, count);
    }
  }
  for (size_t at = 0; at < row_count; at++) {
    if (p->beta != 0) {
      cls_read(job, "c0", rows[at] * p->n + first, count, line);
      add_terms(sums[at], scales[at], line, p->beta, count);
    }
    cls_expect(job, "c", rows[at] * p->n + first, count, sums[at], .scale = scales[at],
               .roundings = SUM_ROUNDINGS);
  }
}

static void verify_rows(cls_job *job, const gemm_problem *p, const uint64_t *rows, size_t count) {
  for (uint64_t first = 0; first < p->n; first += CLS_BLOCK)
    verify_block(job, p, rows, count, first);
}

/* A vector, and beside it a vector of magnitudes that goes through the same products. */
typedef struct {
  double *values, *magnitudes;
} probe;

static probe new_probe(cls_job *job, uint64_t length) {
  return (probe){cls_allocate(job, length, sizeof(double)),
                 cls_allocate(job, length, sizeof(double))};
}

/* out += factor op(matrix) in, where op(matrix) is rows x columns. */
static void multiply(cls_job *job, const char *name, uint64_t rows, uint64_t columns,
                     bool transposed, double factor, probe in, probe out) {
  double line[CLS_BLOCK];
  uint64_t lines = transposed ? columns : rows, length = transposed ? rows : columns;
  for (uint64_t row = 0; row < lines; row++) {
    for (uint64_t first = 0; first < length; first += CLS_BLOCK) {
      size_t count = cls_block_length(first, length);
      cls_read(job, name, row * length + first, count, line);
      for (size_t at = 0; at < count; at++) {
        uint64_t from = transposed ? row : first + at, to = transposed ? first + at : row;
        out.values[to] += factor * line[at] * in.values[from];
        out.magnitudes[to] += fabs(factor * line[at]) * in.magnitudes[from];
      }
    }
  }
}

/* Freivalds' test: c r must equal alpha op(a) (op(b) r) + beta c0 r. The weights r are small whole
   numbers, so the exact run stays exact. Their signs are random, so a row's rounding errors add up
   as a root sum of squares: the scale is the row's mean scale times the length of r. */
static void verify_projection(cls_job *job, const gemm_problem *p) {
  probe weights = new_probe(job, p->n), inner = new_probe(job, p->k);
  probe expected = new_probe(job, p->m), actual = new_probe(job, p->m);
  double squares = 0;
  uint64_t state = 1;
  for (uint64_t at = 0; at < p->n; at++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    weights.values[at] = (double)(256 + (state >> 40 & 255)) * (state >> 63 ? -1 : 1);
    squares += weights.values[at] * weights.values[at];
  }
  for (uint64_t at = 0; at < p->n; at++)
    weights.magnitudes[at] = sqrt(squares) / (double)p->n;
  multiply(job, "b", p->k, p->n, p->trans_b, 1, weights, inner);
  multiply(job, "a", p->m, p->k, p->trans_a, p->alpha, inner, expected);
  if (p->beta != 0)
    multiply(job, "c0", p->m, p->n, false, p->beta, weights, expected);
  multiply(job, "c", p->m, p->n, false, 1, weights, actual);
  for (uint64_t row = 0; row < p->m; row++)
    cls_expect_small(job, "c", "projection", row, fabs(actual.values[row] - expected.values[row]),
                     .scale = expected.magnitudes[row], .roundings = SUM_ROUNDINGS,
                     .magnitude = 4 * actual.magnitudes[row]);
}

void gemm_verify(cls_job *job) {
  gemm_problem p = gemm_problem_of(job);
  uint64_t rows[BATCH];
  if (p.m * p.n * p.k <= 1 << 25 || p.m <= BATCH) {
    for (uint64_t first = 0; first < p.m; first += BATCH) {
      for (size_t at = 0; at < BATCH; at++)
        rows[at] = first + at;
      verify_rows(job, &p, rows, (size_t)cls_min(BATCH, p.m - first));
    }
    return;
  }
  verify_projection(job, &p);
  /* The edges, and both sides of the usual tiles' seams. */
  const uint64_t seams[] = {0, 63, 64, 127, 128, p.m / 2, p.m - 2, p.m - 1};
  for (size_t at = 0; at < CLS_LENGTH(seams); at++)
    rows[at] = seams[at] % p.m;
  verify_rows(job, &p, rows, CLS_LENGTH(seams));
}
