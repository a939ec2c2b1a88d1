/* launch-latency: what it costs to run a kernel that does next to nothing. */
#include <clsuite.h>

static size_t launches_of(const cls_job *job) {
  return cls_param_is(job, "kind", "back-to-back") ? 128 : 1;
}

static void plan(cls_job *job) {
  uint64_t launches = launches_of(job);
  cls_declare(job, .name = "x", .role = CLS_INPUT, .type = CLS_UINT32, .shape = {launches});
  cls_declare(job, .name = "marks", .role = CLS_OUTPUT, .type = CLS_UINT32, .shape = {launches});
  cls_count_work(job, .operations = (double)launches,
                 .time = cls_param_is(job, "kind", "dispatch")    ? CLS_TIME_DISPATCH
                         : cls_param_is(job, "kind", "roundtrip") ? CLS_TIME_ROUND_TRIP
                                                                  : CLS_TIME_QUEUEING);
}

static void record(cls_job *job) {
  cls_program(job, "probes/latency.cl");
  for (size_t at = 0; at < launches_of(job); at++)
    cls_launch(job, "mark", cls_range_1d(1, 1), cls_arg_buffer("x"), cls_arg_buffer("marks"),
               cls_arg_scalar(CLS_UINT32, (double)at));
}

static void verify(cls_job *job) {
  const uint32_t *x = cls_data(job, "x");
  uint32_t sum = 0;
  for (size_t at = 0; at < launches_of(job); at++) {
    sum += x[at];
    cls_expect(job, "marks", at, 1, &(double){sum});
  }
}

static const cls_key params[] = {
    {.name = "kind",
     .help = "dispatch ends when the kernel starts; roundtrip when the host knows that it ended; "
             "back-to-back is each launch's share of a queue of 128",
     .fallback = "dispatch",
     .words = CLS_WORDS("dispatch", "roundtrip", "back-to-back")},
    {0}};

const cls_benchmark launch_latency_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "launch-latency",
    .summary = "The time to launch an almost empty kernel",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_NONE,
    .precisions = CLS_BIT(CLS_FP32),
    .params = params,
    .variants = (const cls_variant[]){{"tuned", "One work-item writes one word", record}, {0}},
    .unit = CLS_UNIT_MICROSECONDS,
    .work_help = "the time of one launch",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
