/* fir: the full convolution of a signal with a filter. */
#include "benchmarks/common/reference.h"
#include "benchmarks/common/stream.h"

static uint64_t outputs(const cls_job *job) {
  return job->size[0] + cls_param(job, "taps") - 1;
}

static void plan(cls_job *job) {
  uint64_t n = job->size[0], taps = cls_param(job, "taps");
  cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {n});
  cls_declare(job, .name = "h", .role = CLS_CONSTANT, .shape = {taps});
  cls_declare(job, .name = "y", .role = CLS_OUTPUT, .shape = {outputs(job)});
  cls_count_work(job, .operations = 2 * (double)n * (double)taps);
  cls_exact_run(job, cls_min(n, taps));
}

static void launch(cls_job *job, const char *entry, cls_range range) {
  cls_launch(job, entry, range, cls_arg_buffer("x"), cls_arg_buffer("h"), cls_arg_buffer("y"),
             cls_arg_index(job->size[0]), cls_arg_index(cls_param(job, "taps")));
}

static void naive(cls_job *job) {
  cls_program(job, "filters/fir_naive.cl");
  launch(job, "fir_naive", cls_range_1d(outputs(job), usual_group(job)));
}

typedef struct {
  uint64_t outputs, chunk;
} register_block;

/* Defines WIDTH, VECTORS, CHUNK and PADDING, given the defaults of their knobs. Chunks are equal
   and of at most `depth` vectors, so that few taps are padding. */
static register_block define_block(cls_job *job, uint64_t width, uint64_t vectors, uint64_t depth) {
  width = cls_knob(job, "width", width);
  vectors = cls_knob(job, "vectors", vectors);
  uint64_t whole = cls_divide_up(cls_param(job, "taps"), width);
  uint64_t chunk =
      cls_divide_up(whole, cls_divide_up(whole, cls_knob(job, "depth", depth))) * width;
  cls_define(job, "WIDTH", width);
  cls_define(job, "VECTORS", vectors);
  cls_define(job, "CHUNK", chunk);
  cls_define(job, "PADDING", chunk - cls_min(chunk, cls_param(job, "taps")));
  return (register_block){vectors * width, chunk};
}

/* A tile's samples and waiting sums take up to half of an L1 cache. */
static void tuned_for_cpu(cls_job *job) {
  cls_program(job, "filters/fir_cpu.cl");
  register_block block = define_block(job, register_width(job), 8, 8);
  uint64_t room = cls_min(16384, job->device->local_bytes) / real_bytes(job) / 2;
  uint64_t blocks = cls_max(1, (room - cls_min(room, block.chunk)) / block.outputs);
  require_local(job, 2 * (blocks * block.outputs + block.chunk) * real_bytes(job));
  cls_define(job, "BLOCKS", blocks);
  define_bypass(job, 2 * outputs(job) * cls_type_bytes(job->precision));
  launch(job, "fir", cls_range_1d(cls_divide_up(outputs(job), blocks * block.outputs), 1));
}

static void tuned_for_gpu(cls_job *job) {
  cls_program(job, "filters/fir_gpu.cl");
  /* Smaller jobs get fewer vectors. Those in between ran best with several sub-groups in a group,
     on an H200; those need 7 KiB of local memory. */
  uint64_t share = gpu_share(job, outputs(job) * real_bytes(job) / sizeof(float), 16);
  uint64_t vectors = share < 2 ? 1 : share < 16 ? 3 : 5;
  bool is_wide = vectors == 3 && job->device->local_bytes >= 8192;
  uint64_t group = cls_group_size(job, is_wide ? 128 : cls_max(32, job->device->sub_group_size));
  register_block block = define_block(job, 16 / real_bytes(job), vectors, 16);
  require_local(job, (group * block.outputs + 2 * block.chunk) * real_bytes(job));
  cls_define(job, "GROUP", group);
  launch(job, "fir", cls_range_1d(cls_divide_up(outputs(job), block.outputs), group));
}

static void tuned(cls_job *job) {
  (cls_takes_cpu_path(job) ? tuned_for_cpu : tuned_for_gpu)(job);
}

/* With the taps reversed, a convolution is a sliding dot product. Taps that meet no sample are left
 * out. */
static void verify_block(cls_job *job, const double *reversed, uint64_t first) {
  uint64_t n = job->size[0], taps = cls_param(job, "taps");
  size_t count = cls_block_length(first, outputs(job));
  double line[2 * CLS_BLOCK], sums[CLS_BLOCK] = {0}, scales[CLS_BLOCK] = {0};
  uint64_t end = cls_min(taps, outputs(job) - first);
  for (uint64_t tap = taps - cls_min(taps, first + count); tap < end; tap += CLS_BLOCK) {
    size_t length = cls_block_length(tap, end);
    read_padded(job, "x", 0, n, (int64_t)(first + tap) - (int64_t)(taps - 1), count + length - 1,
                line);
    add_filtered(job, sums, scales, line, reversed + tap, length, count);
  }
  cls_expect(job, "y", first, count, sums, .scale = scales,
             .roundings = sum_roundings(job, (double)cls_min(n, taps), sums, scales, count));
}

static void verify(cls_job *job) {
  size_t taps = (size_t)cls_param(job, "taps");
  double *reversed = cls_allocate(job, taps, sizeof *reversed);
  for (size_t tap = 0; tap < taps; tap++)
    cls_read(job, "h", tap, 1, &reversed[taps - 1 - tap]);
  for (uint64_t first = 0; first < outputs(job); first += CLS_BLOCK)
    verify_block(job, reversed, first);
}

static const cls_key knobs[] = {
    CLS_PATH_KNOB,
    CLS_GROUP_KNOB,
    WIDTH_KNOB,
    {"vectors", "Vectors of outputs for each work-item", CLS_INTEGER, NULL, 1, 16, CLS_ANY, NULL},
    {"depth", "Vectors of taps at a time", CLS_INTEGER, NULL, 1, 32, CLS_POWER_OF_TWO, NULL},
    BYPASS_KNOB,
    {0}};

const cls_benchmark fir_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "fir",
    .summary = "The full convolution of a signal with a filter",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "samples; y has n + taps - 1",
    .default_size = "4M",
    .precisions = CLS_FLOATS,
    .params =
        (const cls_key[]){
            {"taps", "The filter's length", CLS_INTEGER, "64", 1, 1 << 20, CLS_ANY, NULL}, {0}},
    .knobs = knobs,
    .variants = (const cls_variant[]){{"naive", "One output for each work-item", naive},
                                      {"tuned", "Runs of outputs in registers", tuned},
                                      {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2 n taps operations",
    .tolerance_help = SUM_TOLERANCE_HELP,
    .plan = plan,
    .verify = verify,
};
