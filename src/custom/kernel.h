/* A user's own kernel, as an entry with `benchmark: kernel` defines it. */
#ifndef CUSTOM_KERNEL_H
#define CUSTOM_KERNEL_H

#include "custom/expression.h"
#include "plugin/job.h"

/* The positions of the values that formulas can name. */
enum {
  NAME_PARAMS = 0,
  NAME_KNOBS = CLS_MAX_KEYS,
  NAME_N = 2 * CLS_MAX_KEYS,
  NAME_H,
  NAME_W,
  NAME_M,
  NAME_K,
  NAME_INDEX, /* of an element, in `fill` */
  NAME_COUNT
};

enum { MAX_ARGUMENTS = 256, MAX_LAUNCHES = 256, MAX_EXTENTS = 3, MAX_REPEATED_LAUNCHES = 4096 };

typedef struct {
  expression parsed; /* empty where the key is left out */
  const char *place; /* FILE:LINE:COLUMN */
  const char *string;
} formula;

typedef struct {
  formula items[MAX_EXTENTS];
  size_t count;
} formula_list;

/* An argument, or a field of one. */
typedef struct custom_argument {
  const char *name;       /* may be NULL for what is no buffer */
  cls_argument_kind kind; /* any value is CLS_ARGUMENT_SCALAR, even a vector or a struct */
  cls_role role;
  cls_type type;   /* 0 follows the precision */
  unsigned lanes;  /* 4 for float4; 0 for what holds no numbers of its own, such as a struct */
  cls_image image; /* its kind is 0 for what is no image */
  unsigned sampler;
  formula_list shape, range;
  formula fill;
  formula *values; /* one for each number, or one for all */
  size_t value_count;
  struct custom_argument *fields;
  size_t field_count;
} custom_argument;

typedef struct {
  const char *name;
  formula value; /* if that is not parsed, its string is the macro's text */
} custom_define;

typedef struct {
  const char *entry;
  formula_list global, local;
  formula repeat;
  const custom_argument **arguments;
  size_t argument_count;
} custom_launch;

typedef struct {
  const char *name, *source; /* with its includes expanded */
  bool has_built_in_types;   /* from common/types.cl, where fp16 is for storage only */
  custom_launch *launches;
  size_t launch_count;
} custom_program;

/* Each entry is a benchmark of its own, with the parameters and knobs that it declares. */
typedef struct {
  cls_benchmark benchmark; /* first, so that a case's benchmark pointer casts to this */
  cls_key params[CLS_MAX_KEYS + 1], knobs[CLS_MAX_KEYS + 1];
  cls_variant variants[2];
  const custom_argument **arguments;
  size_t argument_count;
  bool uses_real;
  custom_program timed, reference; /* the reference may have no launches */
  bool is_own_reference;           /* the reference runs the same kernels on the same arguments */
  bool repeats_launches;           /* it is the timed launches, unoptimized or on another device */
  bool is_unoptimized;             /* the reference is built so */
  const char *reference_device;    /* NULL for the case's own */
  custom_define *defines;
  formula *rules;
  size_t define_count, rule_count;
  supplied_arrays expected;
  formula operations, bytes; /* frames count as operations */
} custom_kernel;

/* What the registry holds, and what each entry's descriptor starts from. */
extern const cls_benchmark kernel_benchmark;

static inline bool benchmark_is_custom(const cls_benchmark *benchmark) {
  return benchmark->plan == kernel_benchmark.plan;
}

/* Not for the registry's own descriptor, which is no part of a custom_kernel. */
static inline const custom_kernel *custom_of(const cls_benchmark *benchmark) {
  return (const custom_kernel *)benchmark;
}

/* Works out every formula for the case, with no device. The error starts with its place. */
bool custom_check(const bench_case *item, failure *error);

/* Whether the case keeps every rule under `require`. False too on an error. */
bool custom_is_wanted(const bench_case *item, failure *error);

void custom_verify(cls_job *public);

#endif
