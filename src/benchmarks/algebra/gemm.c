/* gemm: the general matrix product. */
#include "benchmarks/algebra/gemm_product.h"
#include "benchmarks/algebra/gemm_tensor.h"
#include "benchmarks/algebra/gemm_verify.h"
#include "benchmarks/common/half_arithmetic.h"
#include "benchmarks/common/hopper.h"
#include "benchmarks/common/reference.h"
#include "benchmarks/common/stream.h"

static const char *broken_rule(const cls_job *job) {
  gemm_problem p = gemm_problem_of(job);
  if (!cls_is_float(job->precision) && (p.alpha != floor(p.alpha) || p.beta != floor(p.beta)))
    return "alpha and beta must be whole numbers in int32";
  /* A sum of K random products stays within nine standard deviations. */
  double largest = fabs(p.alpha) * fmin((double)p.k, 3 * sqrt((double)p.k)) + fabs(p.beta);
  if (job->precision == CLS_FP16 && largest > 65504)
    return "alpha and beta must be small enough for c to stay below 65504 in fp16";
  return NULL;
}

static void declare_matrix(cls_job *job, const char *name, cls_role role, uint64_t rows,
                           uint64_t columns, bool transposed) {
  double limit = cls_is_float(job->precision) ? 1 : 100; /* sums stay far within 31 bits */
  cls_declare(job, .name = name, .role = role, .low = -limit, .high = limit,
              .shape = {transposed ? columns : rows, transposed ? rows : columns});
}

static void plan(cls_job *job) {
  gemm_problem p = gemm_problem_of(job);
  declare_matrix(job, "a", CLS_INPUT, p.m, p.k, p.trans_a);
  declare_matrix(job, "b", cls_param_is(job, "b", "constant") ? CLS_CONSTANT : CLS_INPUT, p.k, p.n,
                 p.trans_b);
  if (p.beta != 0)
    declare_matrix(job, "c0", CLS_INPUT, p.m, p.n, false);
  cls_declare(job, .name = "c", .role = CLS_OUTPUT, .shape = {p.m, p.n});
  cls_count_work(job, .operations = 2 * (double)p.m * (double)p.n * (double)p.k);
  cls_exact_run(job, p.k);
}

static void naive(cls_job *job) {
  gemm_launch launch = gemm_launch_of(job);
  gemm_problem p = launch.p;
  cls_program(job, "algebra/gemm_naive.cl");
  cls_argument c0 = gemm_define_problem(job, &launch);
  cls_launch(job, "gemm_naive", image_range_naive(job, p.m, p.n), cls_arg_buffer("a"),
             cls_arg_buffer("b"), c0, cls_arg_buffer("c"), cls_arg_index(p.m), cls_arg_index(p.n),
             cls_arg_index(p.k), cls_arg_coefficient(p.alpha), cls_arg_coefficient(p.beta));
}

static void tuned(cls_job *job) {
  gemm_product product = gemm_product_of(job);
  gemm_record_product(job, &product);
}

static void half(cls_job *job) {
  require_half_arithmetic(job);
  tuned(job);
}

static const cls_key params[] = {
    {"alpha", "The factor of the product", CLS_REAL, "1", -1e6, 1e6, CLS_ANY, NULL},
    {"beta", "The factor of c0; with 0 there is no c0", CLS_REAL, "0", -1e6, 1e6, CLS_ANY, NULL},
    {"trans_a", "1 stores a as KxM", CLS_INTEGER, "0", 0, 1, CLS_ANY, NULL},
    {"trans_b", "1 stores b as NxK", CLS_INTEGER, "0", 0, 1, CLS_ANY, NULL},
    {.name = "b",
     .help = "Whether b is uploaded in every iteration, or once, as a model's weights are",
     .fallback = "input",
     .rule = CLS_OMIT_DEFAULT,
     .words = CLS_WORDS("input", "constant")},
    {0}};

static const cls_key knobs[] = {
    GEMM_PRODUCT_KNOBS,
    {"stages", "Slices in flight, for tensor", CLS_INTEGER, NULL, 2, 8, CLS_ANY, NULL},
    {"padded", "1 first copies unaligned rows, for tensor", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL},
    WGMMA_KNOB,
    {0}};

const cls_benchmark gemm_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "gemm",
    .summary = "c = alpha op(a) op(b) + beta c0",
    .size_kind = CLS_SIZE_PRODUCT,
    .size_help = "c is MxN, and op(a) is MxK",
    .default_size = "1024",
    .precisions = CLS_FLOATS | CLS_BIT(CLS_INT32),
    .params = params,
    .knobs = knobs,
    .variants =
        (const cls_variant[]){
            {"naive", "One element for each work-item", naive},
            {"tuned", "Register blocks, fed from packed panels or local memory", tuned},
            {"half", HALF_SUMMARY, half},
            {"tensor", "Matrix units, in fp16 and fp64", gemm_tensor},
            {"clblast",
             "CLBlast's plugin is missing: install libclblast-dev, then configure and build again",
             NULL},
            {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2MNK operations",
    .tolerance_help = SUM_TOLERANCE_HELP HALF_TOLERANCE_HELP,
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = gemm_verify,
};
