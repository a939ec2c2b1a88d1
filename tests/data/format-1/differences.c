/* A plugin with one benchmark: y[i] = x[i + lag] - x[i].
   cc -shared $(pkg-config --cflags clsuite) differences.c -o differences.so */
#include <clsuite.h>

static const char source[] =
    "#include \"common/types.cl\"\n"
    "kernel void differences(global const real *x, global real *y, index_t n, index_t lag) {\n"
    "  index_t i = get_global_id(0);\n"
    "  if (i < n)\n"
    "    y[i] = x[i + lag] - x[i];\n"
    "}\n";

static void plan(cls_job *job) {
  uint64_t n = job->size[0];
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {n + cls_param(job, "lag")});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {n});
  cls_count_work(job, .operations = (double)n);
}

static void naive(cls_job *job) {
  uint64_t n = job->size[0];
  cls_program_text(job, "differences.cl", source);
  cls_launch(job, "differences", cls_range_1d(n, cls_group_size(job, 256)), cls_arg_buffer("x"),
             cls_arg_buffer("y"), cls_arg_index(n), cls_arg_index(cls_param(job, "lag")));
}

static void verify(cls_job *job) {
  double earlier[CLS_BLOCK], later[CLS_BLOCK];
  for (uint64_t first = 0; first < job->size[0]; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, job->size[0]);
    cls_read(job, "x", first, count, earlier);
    cls_read(job, "x", first + cls_param(job, "lag"), count, later);
    for (size_t at = 0; at < count; at++)
      later[at] -= earlier[at];
    cls_expect(job, "y", first, count, later, .roundings = 2);
  }
}

static const cls_benchmark differences = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "differences",
    .summary = "y[i] = x[i + lag] - x[i]",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "elements of y",
    .default_size = "16M",
    .precisions = CLS_BIT(CLS_FP32) | CLS_BIT(CLS_FP64),
    .params =
        (const cls_key[]){{"lag", "The distance", CLS_INTEGER, "1", 1, 1e6, CLS_ANY, NULL}, {0}},
    .knobs = (const cls_key[]){CLS_GROUP_KNOB, {0}},
    .variants = (const cls_variant[]){{"naive", "One element for each work-item", naive}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "each element of x and y once",
    .tolerance_help = "2 roundings; the scale is |y|",
    .plan = plan,
    .verify = verify,
};

const cls_plugin cls_plugin_entry = {CLS_INTERFACE_VERSION,
                                     (const cls_benchmark *const[]){&differences, NULL}, NULL};
