/* memory-latency: one work-item follows a random cycle through an array, a cache line at a time. */
#include <clsuite.h>

enum { LINE_WORDS = 16, LINE_BYTES = 4 * LINE_WORDS, MOST_SWEPT = 64 << 20 /* words */ };

static size_t lines_of(const cls_job *job) {
  return (size_t)cls_divide_up(job->size[0], LINE_BYTES);
}

static const char *broken_rule(const cls_job *job) {
  return job->size[0] > UINT64_C(16) << 30 ? "the size must be at most 16 GiB" : NULL;
}

/* Sattolo's shuffle, whose result is always one cycle through all lines. */
static uint32_t *random_cycle(cls_job *job) {
  uint32_t *next = cls_allocate(job, lines_of(job), sizeof *next);
  uint64_t state = *(const uint32_t *)cls_data(job, "key");
  for (uint32_t line = 1; line < lines_of(job); line++) {
    state = state * UINT64_C(6364136223846793005) + 1;
    size_t earlier = (size_t)((state >> 32) * line >> 32);
    next[line] = next[earlier];
    next[earlier] = line;
  }
  return next;
}

/* The cycle is made on first use, since a case is planned many times but generates its data once.
 */
static void make_links(cls_job *job, const void *context, uint64_t first, size_t count,
                       double *values) {
  uint32_t **next = (uint32_t **)context;
  if (!*next)
    *next = random_cycle(job);
  const uint32_t *following = *next + first / LINE_WORDS;
  for (size_t at = 0; at < count; at += LINE_WORDS)
    values[at] = *following++ * (double)LINE_WORDS;
}

static void plan(cls_job *job) {
  cls_declare(job, .name = "key", .role = CLS_CONSTANT, .type = CLS_UINT32);
  cls_declare(job, .name = "links", .role = CLS_CONSTANT, .type = CLS_UINT32,
              .shape = {lines_of(job), LINE_WORDS}, .generate = make_links,
              .context = cls_allocate(job, 1, sizeof(uint32_t *)));
  cls_declare(job, .name = "trail", .role = CLS_OUTPUT, .type = CLS_UINT32, .shape = {3});
}

/* A GPU starts each launch with an empty L1 cache, so launches are long. */
static uint32_t loads_of(cls_job *job) {
  return (uint32_t)cls_calibrate(job, "loads", 1024, job->device->is_cpu ? 5e-3 : 20e-3);
}

static void make_zero(cls_job *job, const void *context, uint64_t first, size_t count,
                      double *values) {
  (void)job, (void)context, (void)first;
  memset(values, 0, count * sizeof *values);
}

static void record(cls_job *job) {
  cls_declare(job, .name = "cursor", .role = CLS_TABLE, .type = CLS_UINT32, .generate = make_zero);
  cls_count_work(job, .operations = loads_of(job));
  cls_program(job, "probes/latency.cl");
  cls_launch(job, "chase", cls_range_1d(1, 1), cls_arg_buffer("links"), cls_arg_buffer("cursor"),
             cls_arg_buffer("trail"), cls_arg_scalar(CLS_UINT32, loads_of(job)));
  /* Chasing through a large cache once can outlast all of the samples, so an untimed sweep fills it
   * first. */
  uint64_t group = cls_min(job->device->is_cpu ? 1 : 256, job->device->max_group_size);
  cls_declare(job, .name = "swept", .role = CLS_SCRATCH, .type = CLS_UINT32, .shape = {group});
  cls_launch_proof(
      job, "sweep", cls_range_1d(group, group), cls_arg_buffer("links"), cls_arg_buffer("swept"),
      cls_arg_scalar(CLS_UINT32, (double)cls_min(lines_of(job) * LINE_WORDS, MOST_SWEPT)),
      cls_arg_scalar(CLS_UINT32, LINE_WORDS));
}

/* The walk may start on any line. A reported start that is not a line's is replaced by the nearest
   valid one, and so is a mismatch. */
static void verify(cls_job *job) {
  const uint32_t *links = cls_data(job, "links"), *trail = cls_data(job, "trail");
  uint32_t start = (uint32_t)cls_min(trail[0] / LINE_WORDS, lines_of(job) - 1) * LINE_WORDS;
  uint32_t at = start, sum = 0;
  for (uint32_t loads = loads_of(job); loads > 0; loads--) {
    at = links[at];
    sum += at + 1;
  }
  const double expected[] = {start, at, sum};
  cls_expect(job, "trail", 0, CLS_LENGTH(expected), expected);
}

const cls_benchmark memory_latency_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "memory-latency",
    .summary = "The time of a load that depends on the one before",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_BYTES,
    .size_help = "bytes, rounded up to lines of 64; at most 16 GiB",
    .default_size = "256MiB",
    .precisions = CLS_BIT(CLS_FP32),
    .knobs = (const cls_key[]){{"loads", "Loads in a launch; calibrated", CLS_INTEGER, NULL, 1,
                                1 << 24, CLS_ANY, NULL},
                               {0}},
    .variants = (const cls_variant[]){{"tuned", "A random cycle through all lines", record}, {0}},
    .unit = CLS_UNIT_NANOSECONDS,
    .work_help = "the time of one load",
    .tolerance_help = "exact",
    .broken_rule = broken_rule,
    .plan = plan,
    .verify = verify,
};
