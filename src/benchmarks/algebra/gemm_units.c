/* Records kernels/algebra/gemm_align.cl, and limits the length of sums. */
#include "benchmarks/algebra/gemm_units.h"

#include <inttypes.h>
#include <math.h>

enum { SECTOR_BYTES = 32 };                               /* the least that memory transfers */
enum { WORD_BYTES = 8, GROUP = 256, GROUP_WORDS = 1024 }; /* as in gemm_align.cl */

static uint64_t unaligned_bytes(const cls_job *job, const gemm_operand *operand,
                                uint64_t alignment) {
  uint64_t row_bytes = operand->pitch * cls_type_bytes(job->precision);
  return row_bytes % alignment ? operand->rows * row_bytes : 0;
}

uint64_t gemm_unaligned_bytes(const cls_job *job, const gemm_launch *launch, uint64_t alignment) {
  return unaligned_bytes(job, &launch->a, alignment) + unaligned_bytes(job, &launch->b, alignment);
}

/* Moves the operand to a copy with padded rows, if it needs one, and returns its words. Rows start
   on whole lines, unless they are so short that this would multiply their size. */
static uint64_t pad_rows(cls_job *job, gemm_operand *operand, const char *copy,
                         uint64_t alignment) {
  if (!unaligned_bytes(job, operand, alignment))
    return 0;
  uint64_t element_bytes = cls_type_bytes(job->precision),
           row_bytes = operand->pitch * element_bytes;
  row_bytes = cls_round_up(row_bytes, row_bytes > LINE_BYTES / 2 ? LINE_BYTES : SECTOR_BYTES);
  *operand = (gemm_operand){copy, operand->rows, row_bytes / element_bytes};
  cls_declare(job, .name = copy, .role = CLS_SCRATCH, .shape = {operand->rows, operand->pitch});
  return operand->rows * row_bytes / WORD_BYTES;
}

void gemm_align_rows(cls_job *job, gemm_launch *launch, uint64_t alignment) {
  gemm_operand a = launch->a, b = launch->b;
  uint64_t count_a = pad_rows(job, &launch->a, "a_aligned", alignment);
  uint64_t count_b = pad_rows(job, &launch->b, "b_aligned", alignment);
  uint64_t groups = cls_divide_up(count_a, GROUP_WORDS) + cls_divide_up(count_b, GROUP_WORDS);
  if (groups > 0)
    cls_launch(job, "gemm_align", cls_range_1d(groups * GROUP, GROUP), cls_arg_buffer(a.buffer),
               cls_arg_buffer(launch->a.buffer), cls_arg_index(count_a), cls_arg_index(a.pitch),
               cls_arg_index(launch->a.pitch), cls_arg_buffer(b.buffer),
               cls_arg_buffer(launch->b.buffer), cls_arg_index(count_b), cls_arg_index(b.pitch),
               cls_arg_index(launch->b.pitch));
}

/* In fp16 the matrix units truncate their sums instead of rounding them. Relative to the error
   bound, that bias grows as sqrt(span / spans), and is safe while span / spans is at most 8192. */
uint64_t gemm_fewest_splits(const cls_job *job, uint64_t k) {
  return job->precision == CLS_FP16 ? (uint64_t)ceil(sqrt((double)k / 8192)) : 1;
}

void gemm_split_for_units(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth) {
  uint64_t fewest = gemm_fewest_splits(job, launch->p.k);
  gemm_split(job, launch, cls_max(fewest, splits), depth);
  if (cls_divide_up(launch->p.k, launch->span) < fewest)
    cls_skip(job, "sums this long need %" PRIu64 " splits to stay accurate", fewest);
}
