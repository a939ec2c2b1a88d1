/* qgemm: a product with quantised weights, which is a language model's main cost. */
#include "benchmarks/language/qgemm.h"

#include "benchmarks/algebra/gemm_product.h"
#include "benchmarks/common/half_arithmetic.h"
#include "benchmarks/common/reference.h"

static const char *broken_rule(const cls_job *job) {
  return job->size[2] % QGEMM_BLOCK ? "K must be a multiple of 32" : NULL;
}

static void plan(cls_job *job) {
  qgemm_problem p = qgemm_problem_of(job);
  double largest_scale = p.bits == 4 ? 1.0 / 8 : 1.0 / 128; /* weights are then within 1 of zero */
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {p.m, p.k});
  cls_declare(job, .name = "q", .role = CLS_CONSTANT, .type = CLS_UINT8,
              .shape = {p.n, p.k * p.bits / 8});
  cls_declare(job, .name = "scales", .role = CLS_CONSTANT, .type = CLS_FP16,
              .shape = {p.n, p.blocks}, .low = -largest_scale, .high = largest_scale);
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {p.m, p.n});
  cls_count_work(job, .operations = 2 * (double)p.m * (double)p.n * (double)p.k);
  /* The exact run's bytes are -1, 0 and 1. With 4 bits they stand for integers as large as 8, each
     of which adds as much to a sum's variance as 64 signs do. */
  cls_exact_run(job, p.bits == 4 ? 64 * p.k : p.k);
}

static void naive(cls_job *job) {
  qgemm_problem p = qgemm_problem_of(job);
  cls_program(job, "language/qgemm_naive.cl");
  cls_define(job, "BITS", p.bits);
  cls_launch(job, "qgemm_naive", image_range_naive(job, p.m, p.n), cls_arg_buffer("x"),
             cls_arg_buffer("q"), cls_arg_buffer("scales"), cls_arg_buffer("y"), cls_arg_index(p.m),
             cls_arg_index(p.n), cls_arg_index(p.k));
}

static void half(cls_job *job) {
  require_half_arithmetic(job);
  qgemm_tuned(job);
}

static const cls_key params[] = {
    {"bits", "Bits in a weight", CLS_INTEGER, "4", 4, 8, CLS_POWER_OF_TWO, NULL}, {0}};

static const cls_key knobs[] = {
    {.name = "kernel",
     .help = "The kernel for few rows, the one for NVIDIA's matrix units, or gemm's",
     .words = CLS_WORDS("thin", "mma", "gemm")},
    GEMM_PRODUCT_KNOBS,
    {"team", "Work-items that share each sum in a group; for mma, warps", CLS_INTEGER, NULL, 1, 256,
     CLS_POWER_OF_TWO, NULL},
    {"unroll", "Blocks that are loaded at a time, for mma", CLS_INTEGER, NULL, 1, 8, CLS_ANY, NULL},
    {0}};

const cls_benchmark qgemm_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "qgemm",
    .summary = "y = x times transposed weights of 4 or 8 bits",
    .size_kind = CLS_SIZE_PRODUCT,
    .size_help = "y is MxN, and x is MxK, with K a multiple of 32",
    .default_size = "1x4096x4096",
    .precisions = CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP32),
    .params = params,
    .knobs = knobs,
    .variants = (const cls_variant[]){{"naive", "One element for each work-item", naive},
                                      {"tuned", "Weights packed once, and decoded in registers",
                                       qgemm_tuned},
                                      {"half", HALF_SUMMARY, half},
                                      {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2MNK operations",
    .tolerance_help = SUM_TOLERANCE_HELP HALF_TOLERANCE_HELP,
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = qgemm_verify,
};
