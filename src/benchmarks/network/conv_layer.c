/* conv-layer: a convolution layer of a network, with its bias and its ReLU. */
#include "benchmarks/algebra/gemm_product.h"
#include "benchmarks/common/half_arithmetic.h"
#include "benchmarks/common/reference.h"
#include "benchmarks/network/conv_layer_problem.h"
#include "benchmarks/network/conv_layer_tuned.h"
#include "benchmarks/network/conv_layer_verify.h"

static void plan(cls_job *job) {
  conv_problem p = conv_problem_of(job);
  cls_declare(job, .name = "x", .role = CLS_INPUT,
              .shape = {p.batch, p.rows, p.columns, p.channels});
  if (p.is_depthwise)
    cls_declare(job, .name = "w", .role = CLS_CONSTANT, .shape = {p.side, p.side, p.channels});
  else
    cls_declare(job, .name = "w", .role = CLS_CONSTANT,
                .shape = {p.filters, p.side, p.side, p.channels});
  cls_declare(job, .name = "bias", .role = CLS_CONSTANT, .shape = {p.filters});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT,
              .shape = {p.batch, p.out_rows, p.out_columns, p.filters});
  cls_count_work(job, .operations = 2 * (double)conv_pixels(&p) * (double)(p.filters * p.terms));
  cls_exact_run(job, p.terms + 1);
}

static void naive(cls_job *job) {
  conv_problem p = conv_problem_of(job);
  uint64_t count = conv_pixels(&p) * p.filters;
  cls_program(job, "network/conv_layer_naive.cl");
  cls_define(job, "DEPTHWISE", p.is_depthwise);
  cls_launch(job, "conv_layer_naive", cls_range_1d(count, usual_group(job)), cls_arg_buffer("x"),
             cls_arg_buffer("w"), cls_arg_buffer("bias"), cls_arg_buffer("y"), cls_arg_index(count),
             cls_arg_index(p.rows), cls_arg_index(p.columns), cls_arg_index(p.channels),
             cls_arg_index(p.filters), cls_arg_index(p.side), cls_arg_index(p.stride));
}

static void half(cls_job *job) {
  require_half_arithmetic(job);
  conv_layer_tuned(job);
}

static const cls_key params[] = {
    {"channels", "The channels of x", CLS_INTEGER, "32", 1, 16384, CLS_ANY, NULL},
    {"filters", "The channels of y; not used with depthwise", CLS_INTEGER, "32", 1, 16384, CLS_ANY,
     NULL},
    {"k", "The window's side", CLS_INTEGER, "3", 1, 31, CLS_ODD, NULL},
    {"stride", "The pixels from one window to the next", CLS_INTEGER, "1", 1, 32, CLS_ANY, NULL},
    {"depthwise", "1 filters each channel on its own", CLS_INTEGER, "0", 0, 1, CLS_ANY, NULL},
    {"batch", "The number of images", CLS_INTEGER, "1", 1, 65536, CLS_ANY, NULL},
    {0}};

static const cls_key knobs[] = {
    GEMM_PRODUCT_KNOBS,
    {.name = "method",
     .help = "gemm's kernels, or a block of windows for each work-item, as a depthwise layer "
             "always has",
     .words = CLS_WORDS("product", "windows")},
    {"vectors", "Vectors of filters in a block of windows", CLS_INTEGER, NULL, 1, 8, CLS_ANY, NULL},
    CLS_GROUP_KNOB,
    BYPASS_KNOB,
    {0}};

const cls_benchmark conv_layer_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "conv-layer",
    .summary = "A network's convolution layer, with bias and ReLU",
    .size_kind = CLS_SIZE_IMAGE,
    .size_help = "an image of x is HxW pixels",
    .default_size = "160x160",
    .precisions = CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP32),
    .params = params,
    .knobs = knobs,
    .variants =
        (const cls_variant[]){
            {"naive", "One element for each work-item", naive},
            {"tuned", "A matrix product on gathered windows, or blocks of windows in registers",
             conv_layer_tuned},
            {"half", HALF_SUMMARY, half},
            {"clblast",
             "CLBlast's plugin is missing: install libclblast-dev, then configure and build again",
             NULL},
            {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2 k^2 x channels operations for each element of y; with depthwise, 2 k^2",
    .tolerance_help = SUM_TOLERANCE_HELP HALF_TOLERANCE_HELP,
    .plan = plan,
    .verify = conv_layer_verify,
};
