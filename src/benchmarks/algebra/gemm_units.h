/* What every kernel for the matrix units needs: aligned rows, and sums that are not too long. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_UNITS_H
#define BENCHMARKS_ALGEBRA_GEMM_UNITS_H

#include "benchmarks/algebra/gemm_launch.h"

enum { CHUNK_BYTES = 16, LINE_BYTES = 128 }; /* the widest load, and a line of the cache */

/* The bytes of the operands whose rows do not all start at multiples of `alignment` bytes. */
uint64_t gemm_unaligned_bytes(const cls_job *job, const gemm_launch *launch, uint64_t alignment);

/* Moves those operands to copies with padded rows. The program must include gemm_align.cl. */
void gemm_align_rows(cls_job *job, gemm_launch *launch, uint64_t alignment);

/* The fewest spans that keep sums of `k` terms accurate. */
uint64_t gemm_fewest_splits(const cls_job *job, uint64_t k);

/* gemm_split, into at least that many. */
void gemm_split_for_units(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth);

#endif
