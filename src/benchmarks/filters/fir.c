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

/* Equal chunks of at most `depth` vectors, so that few taps are padding. */
static uint64_t chunk_of(uint64_t taps, uint64_t width, uint64_t depth) {
  uint64_t vectors = cls_divide_up(taps, width);
  return cls_divide_up(vectors, cls_divide_up(vectors, depth)) * width;
}

static void tuned(cls_job *job) {
  cls_program(job, "filters/fir.cl");
  bool cpu = define_path(job);
  uint64_t group = cls_group_size(job, cpu ? 1 : cls_max(32, job->device->sub_group_size));
  uint64_t width = cls_knob(job, "width", cpu ? register_width(job) : 16 / real_bytes(job));
  uint64_t vectors = cls_knob(job, "vectors", cpu ? 8 : 5);
  uint64_t chunk = chunk_of(cls_param(job, "taps"), width, cls_knob(job, "depth", cpu ? 8 : 16));
  uint64_t tile = group * vectors * width, tiles = cpu ? 64 : 1;
  require_local(job, (tile + 2 * chunk) * real_bytes(job));
  define_bypass(job, 2 * outputs(job) * cls_type_bytes(job->precision));
  cls_define(job, "GROUP", group);
  cls_define(job, "WIDTH", width);
  cls_define(job, "VECTORS", vectors);
  cls_define(job, "CHUNK", chunk);
  cls_define(job, "TILES", tiles);
  if (!cpu)
    cls_define(job, "PADDING", chunk - cls_min(chunk, cls_param(job, "taps")));
  launch(job, "fir", cls_range_1d(cls_divide_up(outputs(job), tile * tiles) * group, group));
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
