/* Records a product's launch, and the one that adds up a split K. */
#include "benchmarks/algebra/gemm_launch.h"

#include <stdio.h>

gemm_product gemm_product_of(const cls_job *job) {
  return (gemm_product){.p = gemm_problem_of(job),
                        .a = "a",
                        .b = "b",
                        .c = "c",
                        .c0 = "c0",
                        .is_b_input = cls_param_is(job, "b", "input")};
}

gemm_launch gemm_launch_for(const gemm_product *product) {
  gemm_problem p = product->p;
  p.trans_a &= !product->hooks.width_a;
  p.trans_b |= product->hooks.width_b != 0;
  return (gemm_launch){.p = p,
                       .a = {product->a, p.trans_a ? p.k : p.m, p.trans_a ? p.m : p.k},
                       .b = {product->b, p.trans_b ? p.n : p.k, p.trans_b ? p.k : p.n},
                       .c = product->c,
                       .c0 = product->c0,
                       .hooks = product->hooks,
                       .is_b_input = product->is_b_input,
                       .span = p.k};
}

void gemm_program(cls_job *job, const gemm_launch *launch, const char *file) {
  if (!launch->hooks.file) {
    cls_program(job, file);
    return;
  }
  char source[256];
  snprintf(source, sizeof source, "#include \"%s\"\n#include \"%s\"\n", launch->hooks.file, file);
  cls_program_text(job, "product.cl", source);
  cls_define(job, "HOOKED_A", launch->hooks.width_a != 0);
  cls_define(job, "HOOKED_B", launch->hooks.width_b != 0);
}

void gemm_split(cls_job *job, gemm_launch *launch, uint64_t splits, uint64_t depth) {
  launch->span = cls_round_up(cls_divide_up(launch->p.k, cls_knob(job, "splits", splits)), depth);
  launch->has_partials = launch->span < launch->p.k;
}

cls_argument gemm_define_problem(cls_job *job, const gemm_launch *launch) {
  const gemm_problem *p = &launch->p;
  cls_define(job, "TRANS_A", p->trans_a);
  cls_define(job, "TRANS_B", p->trans_b);
  cls_define(job, "HAS_C0", p->beta != 0);
  return cls_arg_buffer(p->beta != 0 ? launch->c0 : launch->a.buffer);
}

/* Records a launch whose arguments go on with the hooks' extras, and then any image. */
static void launch_with_extras(cls_job *job, const gemm_hooks *hooks, const char *image,
                               cls_kernel_call call) {
  cls_argument *all = cls_allocate(job, call.argument_count + hooks->extra_count + 1, sizeof *all);
  memcpy(all, call.arguments, call.argument_count * sizeof *all);
  for (size_t at = 0; at < hooks->extra_count; at++)
    all[call.argument_count++] = hooks->extras[at];
  if (image)
    all[call.argument_count++] = cls_arg_buffer(image);
  call.arguments = all;
  job->api->call(job, &call);
}

static void record_finish(cls_job *job, const gemm_launch *launch, cls_argument c0,
                          uint64_t spans) {
  const gemm_problem *p = &launch->p;
  uint64_t count = p->m * p->n, group = cls_power_below(cls_min(128, job->device->max_group_size));
  /* A small c needs a work-item for each element to fill a GPU. A hook's vectors stay in one row.
   */
  uint64_t width = gemm_aligned_width(launch->hooks.file ? p->n : count,
                                      job->device->is_cpu || count >= 1 << 16 ? 4 : 1);
  cls_define(job, "FINISH_WIDTH", width);
  cls_argument arguments[] = {cls_arg_buffer("partials"),    c0,
                              cls_arg_buffer(launch->c),     cls_arg_index(count),
                              cls_arg_index(p->n),           cls_arg_index(spans),
                              cls_arg_coefficient(p->alpha), cls_arg_coefficient(p->beta)};
  launch_with_extras(job, &launch->hooks, NULL,
                     (cls_kernel_call){"gemm_finish", cls_range_1d(count / width, group), arguments,
                                       CLS_LENGTH(arguments), false});
}

void gemm_record(cls_job *job, const gemm_launch *launch, const char *entry, uint64_t group) {
  const gemm_problem *p = &launch->p;
  uint64_t spans = cls_divide_up(p->k, launch->span);
  uint64_t tiles = cls_divide_up(p->m, launch->part_m) * cls_divide_up(p->n, launch->part_n);
  cls_argument c0 = gemm_define_problem(job, launch);
  cls_define(job, "PARTIALS", launch->has_partials);
  if (launch->has_partials)
    cls_declare(job, .name = "partials", .role = CLS_SCRATCH, .shape = {spans, p->m, p->n},
                .type = cls_arithmetic_type(job->precision));
  cls_argument arguments[] = {cls_arg_buffer(launch->a.buffer),
                              cls_arg_buffer(launch->b.buffer),
                              c0,
                              cls_arg_buffer(launch->has_partials ? "partials" : launch->c),
                              cls_arg_index(p->m),
                              cls_arg_index(p->n),
                              cls_arg_index(p->k),
                              cls_arg_index(launch->a.pitch),
                              cls_arg_index(launch->b.pitch),
                              cls_arg_index(launch->part_m),
                              cls_arg_index(launch->part_n),
                              cls_arg_index(launch->span),
                              cls_arg_coefficient(p->alpha),
                              cls_arg_coefficient(p->beta)};
  cls_range range = launch->persistent_groups
                        ? cls_range_1d(launch->persistent_groups * group, group)
                        : cls_range_2d(tiles * group, spans, group, 1);
  launch_with_extras(job, &launch->hooks, launch->image,
                     (cls_kernel_call){entry, range, arguments, CLS_LENGTH(arguments), false});
  if (launch->has_partials)
    record_finish(job, launch, c0, spans);
}
