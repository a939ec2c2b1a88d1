/* Checks qgemm as gemm is checked, decoding the weights as they are needed.

   gemm's bound holds as it is. A weight is exact in a float. A kernel that sums a block's integers
   first and scales that sum rounds once more for each block, but on far shorter partial sums. */
#include "benchmarks/algebra/gemm_verify.h"
#include "benchmarks/language/qgemm.h"

typedef struct {
  const uint8_t *q;
  uint64_t bits;
} weights;

static void decode_nibbles(const uint8_t *restrict bytes, double scale, double *restrict values) {
  for (size_t at = 0; at < QGEMM_BLOCK / 2; at++) {
    values[at] = scale * ((bytes[at] & 15) - 8);
    values[at + QGEMM_BLOCK / 2] = scale * ((bytes[at] >> 4) - 8);
  }
}

static void decode_bytes(const int8_t *restrict bytes, double scale, double *restrict values) {
  for (size_t at = 0; at < QGEMM_BLOCK; at++)
    values[at] = scale * bytes[at];
}

/* The check reads whole blocks, since K is a multiple of their length. */
static void read_weights(cls_job *job, const void *context, uint64_t first, size_t count,
                         double *values) {
  const weights *all = context;
  double scales[CLS_BLOCK / QGEMM_BLOCK];
  cls_read(job, "scales", first / QGEMM_BLOCK, count / QGEMM_BLOCK, scales);
  for (size_t done = 0; done < count; done += QGEMM_BLOCK) {
    const uint8_t *bytes = all->q + (first + done) * all->bits / 8;
    if (all->bits == 4)
      decode_nibbles(bytes, scales[done / QGEMM_BLOCK], values + done);
    else
      decode_bytes((const int8_t *)bytes, scales[done / QGEMM_BLOCK], values + done);
  }
}

void qgemm_verify(cls_job *job) {
  qgemm_problem p = qgemm_problem_of(job);
  weights all = {cls_data(job, "q"), p.bits};
  if (all.q)
    gemm_verify_product(job, (gemm_problem){p.m, p.n, p.k, .trans_b = true, .alpha = 1},
                        (gemm_matrix){.buffer = "x"},
                        (gemm_matrix){.read = read_weights, .context = &all}, "y");
}
