/* transfer: bytes from the host to the device, or back. */
#include <clsuite.h>

enum { PAGE = 4096 };

static bool goes_to_device(const cls_job *job) {
  return cls_param_is(job, "direction", "to-device");
}

/* One of x and y is transferred in every iteration. The other is there for verification. */
static void plan(cls_job *job) {
  uint64_t bytes = job->size[0];
  bool up = goes_to_device(job);
  cls_declare(job, .name = "x", .role = up ? CLS_INPUT : CLS_CONSTANT, .type = CLS_UINT8,
              .shape = {bytes});
  cls_declare(job, .name = "y", .role = up ? CLS_PROOF : CLS_OUTPUT, .type = CLS_UINT8,
              .shape = {bytes});
  cls_count_work(job, .bytes = (double)bytes, .time = up ? CLS_TIME_UPLOAD : CLS_TIME_DOWNLOAD,
                 .non_blocking = !cls_param(job, "blocking"));
}

static void record(cls_job *job) {
  uint64_t bytes = job->size[0], pages = cls_divide_up(bytes, PAGE);
  uint64_t run = job->device->is_cpu ? 64 : 1, group = cls_min(64, job->device->max_group_size);
  cls_program(job, "probes/transfer.cl");
  cls_define(job, "PAGE", PAGE);
  if (goes_to_device(job)) {
    cls_declare(job, .name = "touched", .role = CLS_SCRATCH, .type = CLS_UINT8, .shape = {pages});
    cls_launch(job, "touch_pages", cls_range_1d(pages, group), cls_arg_buffer("x"),
               cls_arg_buffer("touched"), cls_arg_index(pages));
  }
  /* The device writes y before every download, or a driver could hand back its last copy. */
  CLS_CALL(job, goes_to_device(job), "copy_bytes",
           cls_range_1d(cls_divide_up(bytes, 16 * run), group), cls_arg_buffer("x"),
           cls_arg_buffer("y"), cls_arg_index(bytes), cls_arg_index(run));
}

static void verify(cls_job *job) {
  cls_expect_bytes(job, "y", cls_data(job, "x"));
}

static const cls_key params[] = {
    {.name = "direction",
     .help = "Which way the bytes go",
     .fallback = "to-device",
     .words = CLS_WORDS("to-device", "from-device")},
    {"blocking", "0 enqueues without blocking, then waits", CLS_INTEGER, "1", 0, 1, CLS_ANY, NULL},
    {0}};

const cls_benchmark transfer_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "transfer",
    .summary = "Bytes between host and device, until the other side holds them",
    .family = CLS_TRANSFER,
    .size_kind = CLS_SIZE_BYTES,
    .size_help = "bytes",
    .default_size = "64MiB",
    .precisions = CLS_BIT(CLS_FP32),
    .params = params,
    .variants = (const cls_variant[]){{"tuned", "The memory mode's own commands", record}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "n bytes",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
