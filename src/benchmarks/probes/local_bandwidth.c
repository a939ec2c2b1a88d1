/* local-bandwidth: reads of a group's local memory. */
#include "benchmarks/probes/probe.h"

/* In vectors. At width 16 the table stays under 16 KiB, the least that the full profile allows. */
enum { SPREAD = 64, UNROLL = 32, GAP = 3, TABLE = 2 * SPREAD + UNROLL * GAP, STRIDE = 5 };

static void plan(cls_job *job) {
  cls_declare(job, .name = "x", .role = CLS_INPUT, .type = CLS_UINT32, .shape = {TABLE, 16});
}

static uint64_t group_of(cls_job *job) {
  return cls_group_size(job, job->device->is_cpu ? 1 : 256);
}

static uint64_t loops_of(cls_job *job) {
  return cls_knob(job, "loops", job->device->is_cpu ? 4096 : 256);
}

static void record(cls_job *job) {
  uint64_t width = probe_width(job), group = group_of(job), items = probe_items(job, group);
  cls_declare(job, .name = "sums", .role = CLS_OUTPUT, .type = CLS_UINT32, .shape = {items});
  cls_count_work(job, .bytes = (double)(items * loops_of(job) * UNROLL * width * sizeof(uint32_t)));
  require_local(job, TABLE * width * sizeof(uint32_t));
  cls_program(job, "probes/local_bandwidth.cl");
  cls_define(job, "WIDEST", cls_min(16, job->device->local_bytes / (TABLE * sizeof(uint32_t))));
  cls_options(job, "-DSPREAD=%d -DUNROLL=%d -DGAP=%d -DTABLE=%d", SPREAD, UNROLL, GAP, TABLE);
  cls_launch(job, probe_entry(job, "read_local", width), cls_range_1d(items, group),
             cls_arg_buffer("x"), cls_arg_buffer("sums"),
             cls_arg_scalar(CLS_UINT32, (double)loops_of(job)), cls_arg_scalar(CLS_UINT32, STRIDE));
}

static void verify(cls_job *job) {
  const uint32_t *x = cls_data(job, "x");
  size_t width = (size_t)probe_width(job), group = (size_t)group_of(job);
  uint32_t loop_sums[2 * SPREAD] = {0};
  for (size_t first = 0; first < CLS_LENGTH(loop_sums); first++)
    for (size_t read = 0; read < UNROLL; read++)
      for (size_t lane = 0; lane < width; lane++)
        loop_sums[first] += x[(first + read * GAP) * width + lane];
  double sums[SPREAD];
  for (size_t item = 0; item < SPREAD; item++) {
    uint32_t sum = 0;
    for (size_t loop = 0, loops = (size_t)loops_of(job); loop < loops; loop++)
      sum += loop_sums[item + loop * STRIDE % SPREAD];
    sums[item] = sum;
  }
  expect_periodic(job, "sums", probe_items(job, group), sums, (size_t)cls_min(group, SPREAD));
}

static const cls_key knobs[] = {
    CLS_GROUP_KNOB,
    WIDTH_KNOB,
    {"loops", "Rounds of 32 reads for each work-item", CLS_INTEGER, NULL, 1, 4096, CLS_ANY, NULL},
    WAVES_KNOB,
    {0}};

const cls_benchmark local_bandwidth_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "local-bandwidth",
    .summary = "Reads of local memory",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_NONE,
    .precisions = CLS_BIT(CLS_FP32),
    .params = (const cls_key[]){WIDTH_PARAM, {0}},
    .knobs = knobs,
    .variants = (const cls_variant[]){{"tuned", "Neighbouring vectors, summed", record}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "the bytes read from local memory; filling it is not counted",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
