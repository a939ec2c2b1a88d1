/* Records a product's launch, and the one that adds up a split K. */
#include "benchmarks/algebra/gemm_launch.h"

gemm_launch gemm_launch_of(const cls_job *job) {
  gemm_problem p = gemm_problem_of(job);
  return (gemm_launch){.p = p,
                       .a = {"a", p.trans_a ? p.k : p.m, p.trans_a ? p.m : p.k},
                       .b = {"b", p.trans_b ? p.n : p.k, p.trans_b ? p.k : p.n},
                       .span = p.k};
}

void gemm_split(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth) {
  launch->span = cls_round_up(cls_divide_up(launch->p.k, cls_knob(job, "splits", splits)), depth);
  launch->has_partials = launch->span < launch->p.k;
}

cls_argument gemm_define_problem(cls_job *job, const gemm_problem *p) {
  cls_define(job, "TRANS_A", p->trans_a);
  cls_define(job, "TRANS_B", p->trans_b);
  cls_define(job, "HAS_C0", p->beta != 0);
  return cls_arg_buffer(p->beta != 0 ? "c0" : "a");
}

void gemm_record(cls_job *job, const gemm_launch *launch, const char *entry, uint64_t group) {
  const gemm_problem *p = &launch->p;
  uint64_t spans = cls_divide_up(p->k, launch->span), count = p->m * p->n;
  uint64_t tiles = cls_divide_up(p->m, launch->part_m) * cls_divide_up(p->n, launch->part_n);
  cls_argument c0 = gemm_define_problem(job, p);
  cls_argument alpha = cls_arg_coefficient(p->alpha), beta = cls_arg_coefficient(p->beta);
  cls_define(job, "PARTIALS", launch->has_partials);
  if (launch->has_partials)
    cls_declare(job, .name = "partials", .role = CLS_SCRATCH, .shape = {spans, p->m, p->n},
                .type = cls_arithmetic_type(job->precision));
  cls_launch(job, entry, cls_range_2d(tiles * group, spans, group, 1),
             cls_arg_buffer(launch->a.buffer), cls_arg_buffer(launch->b.buffer), c0,
             cls_arg_buffer(launch->has_partials ? "partials" : "c"), cls_arg_index(p->m),
             cls_arg_index(p->n), cls_arg_index(p->k), cls_arg_index(launch->a.pitch),
             cls_arg_index(launch->b.pitch), cls_arg_index(launch->part_m),
             cls_arg_index(launch->part_n), cls_arg_index(launch->span), alpha, beta);
  if (!launch->has_partials)
    return;
  /* A small c needs a work-item for each element to fill a GPU. */
  uint64_t width = gemm_aligned_width(count, job->device->is_cpu || count >= 1 << 16 ? 4 : 1);
  cls_define(job, "FINISH_WIDTH", width);
  cls_launch(
      job, "gemm_finish",
      cls_range_1d(count / width, cls_power_below(cls_min(128, job->device->max_group_size))),
      cls_arg_buffer("partials"), c0, cls_arg_buffer("c"), cls_arg_index(count),
      cls_arg_index(spans), alpha, beta);
}
