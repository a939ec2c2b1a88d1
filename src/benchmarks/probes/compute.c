/* compute: peak arithmetic, on registers alone. */
#include "benchmarks/probes/compute.h"

#include "benchmarks/common/hopper.h"

#define INTEGERS (CLS_BIT(CLS_INT8) | CLS_BIT(CLS_INT16) | CLS_BIT(CLS_INT32) | CLS_BIT(CLS_INT64))

static const struct {
  const char *op;
  unsigned precisions;
  const char *names;
} limited_ops[] = {
    {"fma", CLS_FLOATS, "fp16, fp32 or fp64"},
    {"mad24", CLS_BIT(CLS_INT32), "int32"},
    {"dot4", CLS_BIT(CLS_INT8), "int8"},
    {"mixed", CLS_BIT(CLS_FP16), "fp16"},
    {"mma", CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP64) | CLS_BIT(CLS_INT8), "fp16, fp64 or int8"}};

/* A skip and no error, so that one entry can cross ops with precisions. The buffers and the work
   follow the device, so the variant records them. */
static void plan(cls_job *job) {
  for (size_t at = 0; at < CLS_LENGTH(limited_ops); at++)
    if (cls_param_is(job, "op", limited_ops[at].op) &&
        !(limited_ops[at].precisions & CLS_BIT(job->precision)))
      cls_skip(job, "%s needs precision %s", limited_ops[at].op, limited_ops[at].names);
}

static void record(cls_job *job) {
  (cls_param_is(job, "op", "mma") ? record_matrix : record_chains)(job);
}

static void verify(cls_job *job) {
  (cls_param_is(job, "op", "mma") ? verify_matrix : verify_chains)(job);
}

static const cls_key params[] = {
    {.name = "op",
     .help = "best is the faster of mad and fma; mad24 is for int32, dot4 for int8, mixed "
             "sums fp16 in fp32, and mma uses matrix units",
     .fallback = "best",
     .words = CLS_WORDS("best", "mad", "fma", "mad24", "dot4", "mixed", "mma")},
    WIDTH_PARAM,
    {0}};

static const cls_key knobs[] = {
    CLS_GROUP_KNOB,
    {.name = "op",
     .help = "The function that does a multiply-add of floats",
     .words = CLS_WORDS("mad", "fma")},
    WIDTH_KNOB,
    {"chains", "Registers that advance independently", CLS_INTEGER, NULL, 3, MOST_CHAINS, CLS_ANY,
     NULL},
    {"steps", "Multiply-adds in each chain", CLS_INTEGER, NULL, 32, MOST_STEPS, CLS_POWER_OF_TWO,
     NULL},
    {"unroll", "Steps in the loop's body", CLS_INTEGER, NULL, 2, 32, CLS_POWER_OF_TWO, NULL},
    WAVES_KNOB,
    WGMMA_KNOB,
    {0}};

const cls_benchmark compute_benchmark = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "compute",
    .summary = "Peak arithmetic",
    .family = CLS_PROBE,
    .size_kind = CLS_SIZE_NONE,
    .precisions = CLS_FLOATS | INTEGERS,
    .params = params,
    .knobs = knobs,
    .variants = (const cls_variant[]){{"tuned", "Enough chains to fill the pipes", record}, {0}},
    .unit = CLS_UNIT_OPERATIONS,
    .work_help = "2 operations for each multiply-add, 8 for a dot4, 2MNK for a matrix instruction",
    .tolerance_help = "exact",
    .plan = plan,
    .verify = verify,
};
