/* The plugin interface: all that a benchmark sees of the runner.

   A benchmark describes work, and the runner runs it. `plan` declares the problem's buffers and
   counts its work; a variant records the launches that solve it; `verify` hands expected values to
   the comparators. A job keeps its first error or skip, after which its calls do nothing, and the
   runner frees everything. Plans may be recorded several times for one case, so they keep no state.

   Every call goes through the job's table, so a plugin needs no symbol from the executable. */
#ifndef CLSUITE_H
#define CLSUITE_H

#include <clsuite_types.h>
#include <stdarg.h>
#include <string.h>

#define CLS_INTERFACE_VERSION 1

enum {
  CLS_MAX_KEYS = 16, /* parameters of one benchmark, and knobs of a user's kernel */
  CLS_BLOCK = 1024   /* a good number of elements to verify at a time */
};

enum {
  CLS_MAX_KNOBS = 24,    /* of a benchmark written in C */
  CLS_MAX_CANDIDATES = 8 /* for cls_best_for_kind */
};

typedef struct cls_api cls_api;

/* One case. */
typedef struct {
  const cls_api *api;
  const cls_device *device;
  uint64_t size[3]; /* n; H, W; or M, N, K. Unused extents are 1 */
  cls_type precision;
  const cls_key *param_keys;
  const cls_value *param_values;
  bool exact;               /* true during the exact run: see cls_exact_run */
  bool has_supplied_inputs; /* in `verify`: the suite gave some buffer data of its own */
  const char *variant;      /* its name, for a `verify` whose bound depends on it */
} cls_job;

/* Descriptors */

typedef enum {
  CLS_SIZE_COUNT,   /* n */
  CLS_SIZE_BYTES,   /* n */
  CLS_SIZE_IMAGE,   /* HxW; n means nxn */
  CLS_SIZE_PRODUCT, /* MxNxK; n means nxnxn */
  CLS_SIZE_NONE
} cls_size_kind;

typedef enum {
  CLS_UNIT_BYTES,        /* GB/s */
  CLS_UNIT_OPERATIONS,   /* GFLOP/s, or GOP/s for integers */
  CLS_UNIT_IMAGES,       /* operations a second, as images/s */
  CLS_UNIT_MICROSECONDS, /* the time of one operation */
  CLS_UNIT_NANOSECONDS,
  CLS_UNIT_FRAMES /* operations a second, as frames/s */
} cls_unit;

typedef enum {
  CLS_APPLICATION, /* either scope; end-to-end by default */
  CLS_PROBE,       /* either scope; kernel by default */
  CLS_TRANSFER     /* end-to-end only */
} cls_family;

typedef struct {
  const char *name;
  const char *summary;
  /* Records the launches, and any scratch buffers and tables that they need. NULL reserves the
     name for a plugin: until one fills it, cases are skipped with `summary` as the reason. */
  void (*plan)(cls_job *job);
} cls_variant;

typedef struct {
  unsigned interface_version; /* CLS_INTERFACE_VERSION */
  const char *name;
  const char *summary;
  cls_family family;
  cls_size_kind size_kind;
  const char *size_help;    /* what the size counts, and its rule */
  const char *default_size; /* as a suite would write it */
  unsigned precisions;      /* CLS_BIT of each */
  const cls_key *params;    /* what defines the problem; may be NULL */
  const cls_key *knobs;     /* what changes speed only; may be NULL */
  /* Ends with an empty item. The default is `tuned`, or else the first. */
  const cls_variant *variants;
  cls_unit unit;
  const char *work_help;      /* the formula for the work */
  const char *tolerance_help; /* the default bound, and the scale that `rel` multiplies */
  /* Optional: returns the rule that the case breaks, or NULL. It runs while suites are read, so it
     may look at the size, the precision and the parameters only. */
  const char *(*broken_rule)(const cls_job *job);
  void (*plan)(cls_job *job);
  void (*verify)(cls_job *job);
} cls_benchmark;

/* Buffers. Each is known by its name. */

typedef enum {
  CLS_INPUT,    /* handed over in every iteration */
  CLS_CONSTANT, /* handed over once: weights, filters */
  CLS_OUTPUT,   /* poisoned before checked runs, handed back in every iteration */
  CLS_IN_OUT,   /* restored before every iteration, and handed back */
  CLS_SCRATCH,  /* a variant's own workspace; poisoned, never seen by the host */
  CLS_TABLE,    /* a variant's own constants, such as twiddles; never dumped or replaced */
  CLS_PROOF,    /* an output that only the checks read, so it costs no time */
  CLS_PACKED    /* a variant's own layout of constants, which cls_launch_packing writes */
} cls_role;

typedef struct {
  const char *name;
  cls_role role;
  cls_type type;     /* default: the case's precision */
  uint64_t shape[4]; /* row-major; trailing zeros are left out, and none at all is one element */
  bool is_complex;   /* interleaved; positions and counts in other calls count the real numbers */
  bool is_image;     /* a 2D RGBA image, shaped {rows, columns, 4}; see also cls_declare_image */
  /* Values are uniform from low to high. Default: -1 to 1, or random bits for integers. */
  double low, high;
  /* Optional: rewrites a block of those random values. It may read buffers declared earlier. */
  void (*generate)(cls_job *job, const void *context, uint64_t first, size_t count, double *values);
  const void *context; /* static, or from cls_allocate */
} cls_buffer;

/* Launches */

typedef struct {
  uint64_t global[3]; /* rounded up to whole groups; trailing zeros are left out */
  uint64_t group[3];  /* zeros leave the choice to the driver */
} cls_range;

typedef enum {
  CLS_ARGUMENT_BUFFER,
  CLS_ARGUMENT_SCALAR,
  CLS_ARGUMENT_INDEX,
  CLS_ARGUMENT_COEFFICIENT,
  CLS_ARGUMENT_LOCAL,
  CLS_ARGUMENT_BYTES, /* `value` of them, at `buffer` */
  CLS_ARGUMENT_SAMPLER,
  CLS_ARGUMENT_NULL
} cls_argument_kind;

typedef struct {
  cls_argument_kind kind;
  const char *buffer;
  cls_type type;
  double value;
} cls_argument;

typedef struct {
  const char *entry;
  cls_range range;
  const cls_argument *arguments;
  size_t argument_count;
  bool is_proof; /* runs after each checked iteration, untimed, to fill CLS_PROOF buffers */
} cls_kernel_call;

/* Which time the headline figure comes from. */
typedef enum {
  CLS_TIME_KERNELS,    /* first kernel's start to last kernel's end */
  CLS_TIME_UPLOAD,     /* until the device holds the inputs */
  CLS_TIME_DOWNLOAD,   /* until the host holds the outputs */
  CLS_TIME_DISPATCH,   /* from queueing one launch to its start */
  CLS_TIME_ROUND_TRIP, /* from queueing one launch until the host knows that it ended */
  CLS_TIME_QUEUEING    /* as CLS_TIME_KERNELS, even where the device has to wait for the host */
} cls_time;

typedef struct {
  double operations;
  double bytes; /* default: each input, constant and output byte once */
  cls_time time;
  bool non_blocking; /* hand buffers over with non-blocking commands, then wait */
} cls_work;

/* A call to a library, in place of recorded launches. The handles are OpenCL's own. */
typedef struct {
  struct _cl_platform_id *platform;
  struct _cl_device_id *device;
  struct _cl_context *context;
  struct _cl_command_queue *queue;
} cls_opencl;

/* A library's calls. Several steps of one plugin can be prepared at once, each with its own job and
   state: one for each frame in flight, and for each stage of a chain. So count the users of
   anything that they share. `enqueue` may be called on another thread than the rest, and not always
   the same one. No two calls into plugins ever run at the same time. */
typedef struct {
  /* Optional and untimed, once the buffers exist: makes the library's plan. */
  void (*prepare)(cls_job *job, const cls_opencl *opencl, void *state);
  /* Enqueues one iteration without waiting for it. */
  void (*enqueue)(cls_job *job, const cls_opencl *opencl, void *state);
  /* Optional: called once if `prepare` was, even after a failure. */
  void (*release)(void *state);
  void *state; /* from cls_allocate */
} cls_step;

/* Checks */

/* Expected values for part of an output. */
typedef struct {
  const char *buffer;
  uint64_t first;
  size_t count;
  const double *expected;
  const double *scale; /* what the tolerance is relative to; default: |expected| */
  /* The default bound is this many unit roundoffs of the arithmetic type, times the scale, plus the
     rounding to fp16 where the buffer is that. 0 asks for equality, as do integers. A normalized
     channel may be off by one step, unless this is 0. */
  double roundings;
} cls_expectation;

/* An error that the benchmark worked out itself: a norm, or a projection. */
typedef struct {
  const char *buffer;
  const char *method; /* for the `check` column: "l2", "projection" */
  uint64_t position;  /* of the row or transform, for the message */
  double error, scale;
  double roundings; /* as in cls_expectation */
  double magnitude; /* stands for |expected| in the allowance for rounding to fp16 */
} cls_measured_error;

struct cls_api {
  void (*stop)(cls_job *job, bool is_skip, const char *format, va_list arguments);
  void *(*allocate)(cls_job *job, uint64_t count, size_t size);
  void (*declare)(cls_job *job, const cls_buffer *buffer);
  void (*count_work)(cls_job *job, const cls_work *work);
  void (*exact_run)(cls_job *job, uint64_t terms);
  cls_value (*knob)(cls_job *job, const char *name, cls_value chosen);
  cls_value (*best_of)(cls_job *job, const char *name, const char *const *candidates);
  uint64_t (*calibrate)(cls_job *job, const char *name, uint64_t start, double seconds);
  void (*program)(cls_job *job, const char *name, const char *source);
  void (*options)(cls_job *job, const char *format, va_list arguments);
  bool (*builds)(cls_job *job, const char *name, const char *options);
  void (*call)(cls_job *job, const cls_kernel_call *call);
  void (*copy)(cls_job *job, const char *from, const char *to);
  void (*step)(cls_job *job, const cls_step *step);
  struct _cl_mem *(*memory_object)(cls_job *job, const char *buffer);
  const void *(*data)(cls_job *job, const char *buffer);
  void (*read)(cls_job *job, const char *buffer, uint64_t first, size_t count, double *values);
  void (*expect)(cls_job *job, const cls_expectation *expectation);
  void (*expect_bytes)(cls_job *job, const char *buffer, const void *expected);
  void (*expect_small)(cls_job *job, const cls_measured_error *measured);
  void (*declare_image)(cls_job *job, const cls_buffer *buffer, const cls_image *image);
  void (*call_packing)(cls_job *job, const cls_kernel_call *call);
  cls_value (*best_for_kind)(cls_job *job, const char *name, const char *kind,
                             const char *const *candidates);
};

/* Arithmetic on counts */

static inline uint64_t cls_min(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline uint64_t cls_max(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t cls_divide_up(uint64_t count, uint64_t step) {
  return (count + step - 1) / step;
}

static inline uint64_t cls_round_up(uint64_t count, uint64_t step) {
  return cls_divide_up(count, step) * step;
}

/* The largest power of two that is at most `count`; 1 for 0. */
static inline uint64_t cls_power_below(uint64_t count) {
  return UINT64_C(1) << (63 - __builtin_clzll(count | 1));
}

/* The length of the block that starts at `first`, of `total` elements. */
static inline size_t cls_block_length(uint64_t first, uint64_t total) {
  return (size_t)cls_min(CLS_BLOCK, total - first);
}

/* Calls for any of a benchmark's functions */

/* The device cannot run this case; the text says what it lacks. */
CLS_PRINTF(2, 3) static inline void cls_skip(cls_job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  job->api->stop(job, true, format, arguments);
  va_end(arguments);
}

/* Something went wrong; the row's status is `error`. */
CLS_PRINTF(2, 3) static inline void cls_fail(cls_job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  job->api->stop(job, false, format, arguments);
  va_end(arguments);
}

/* For code that serves several benchmarks: reading a parameter that one lacks is an error. */
static inline bool cls_has_param(const cls_job *job, const char *name) {
  for (size_t at = 0; job->param_keys && job->param_keys[at].name; at++)
    if (strcmp(job->param_keys[at].name, name) == 0)
      return true;
  return false;
}

static inline cls_value cls_param_value(const cls_job *job, const char *name) {
  for (size_t at = 0; job->param_keys && job->param_keys[at].name; at++)
    if (strcmp(job->param_keys[at].name, name) == 0)
      return job->param_values[at];
  if (job->api)
    cls_fail((cls_job *)job, "the benchmark has no parameter called %s", name);
  return (cls_value){0, NULL};
}

static inline double cls_param_real(const cls_job *job, const char *name) {
  return cls_param_value(job, name).number;
}

static inline uint64_t cls_param(const cls_job *job, const char *name) {
  return (uint64_t)cls_param_real(job, name);
}

static inline bool cls_param_is(const cls_job *job, const char *name, const char *word) {
  const char *actual = cls_param_value(job, name).word;
  return actual && strcmp(actual, word) == 0;
}

/* Zeroed memory, never NULL. Taken in `verify` it lasts until that returns, else for the plan. */
static inline void *cls_allocate(cls_job *job, uint64_t count, size_t size) {
  return job->api->allocate(job, count, size);
}

/* Calls for `plan` */

/* cls_declare(job, .name = "x", .role = CLS_INPUT, .shape = {rows, columns}) */
#define cls_declare(job, ...) (job)->api->declare((job), &(cls_buffer){__VA_ARGS__})

/* An image is a buffer to all other calls: its pixels in rows without padding. The shape counts
   pixels, and the type is that of a channel.
   cls_declare_image(job, &format, .name = "x", .type = CLS_UINT8, .shape = {rows, columns}) */
#define cls_declare_image(job, image, ...)                                                         \
  (job)->api->declare_image((job), &(cls_buffer){__VA_ARGS__}, (image))

/* cls_count_work(job, .operations = 2 * n) */
#define cls_count_work(job, ...) (job)->api->count_work((job), &(cls_work){__VA_ARGS__})

/* Rounding bounds grow with a sum's length and can hide a dropped term. This asks for one more
   untimed run, on inputs from {-1, 0, 1}, which must give the exact answer. With `terms`, the
   length of the sums, inputs are made sparse enough that the output's type holds each sum
   unrounded; with 0 they are dense, and the answer must be exact before its one rounding. */
static inline void cls_exact_run(cls_job *job, uint64_t terms) {
  job->api->exact_run(job, terms);
}

/* A factor such as alpha is an input too: in the exact run, its sign stands in for it. */
static inline double cls_coefficient(const cls_job *job, double value) {
  return job->exact ? (value > 0) - (value < 0) : value;
}

/* The suite's value for a knob, or else `chosen`. Either is recorded under `tuning`. */
static inline uint64_t cls_knob(cls_job *job, const char *name, uint64_t chosen) {
  return (uint64_t)job->api->knob(job, name, (cls_value){(double)chosen, NULL}).number;
}

static inline const char *cls_knob_word(cls_job *job, const char *name, const char *chosen) {
  return job->api->knob(job, name, (cls_value){0, chosen}).word;
}

/* A knob that the runner chooses by timing each candidate briefly, unless the suite pins it.
   Several such knobs are chosen one after another. Candidates that skip or fail drop out. */
static inline cls_value cls_best_of(cls_job *job, const char *name, const char *const *candidates) {
  return job->api->best_of(job, name, candidates);
}

/* The same for a knob that a run cannot afford to time in every case. Cases that give the same
   `kind` and candidates share a few timings, which are made without the suite's pinned knobs. An
   earlier candidate wins unless a later one is clearly faster, and one whose output is wrong gives
   way to the next best. A plan has at most one such knob, and only its first call counts. */
static inline cls_value cls_best_for_kind(cls_job *job, const char *name, const char *kind,
                                          const char *const *candidates) {
  return job->api->best_for_kind(job, name, kind, candidates);
}

/* A knob that counts repeats. The runner raises it from `start`, up to the knob's maximum, until
   the launches last about `seconds`. It stays a multiple of `start`. */
static inline uint64_t cls_calibrate(cls_job *job, const char *name, uint64_t start,
                                     double seconds) {
  return job->api->calibrate(job, name, start, seconds);
}

/* The `path` knob, which most tuned variants have. cls_takes_cpu_path reads it. */
#define CLS_PATH_KNOB                                                                              \
  {                                                                                                \
    .name = "path", .help = "Kernels shaped for a CPU or for a GPU",                               \
    .words = CLS_WORDS("cpu", "gpu")                                                               \
  }

/* A CPU driver that offers no vectors, such as llvmpipe, runs work-items in lanes as a GPU does. */
static inline bool cls_takes_cpu_path(cls_job *job) {
  bool has_vectors = job->device->is_cpu && job->device->vector_width > 1;
  return strcmp(cls_knob_word(job, "path", has_vectors ? "cpu" : "gpu"), "cpu") == 0;
}

#define CLS_GROUP_KNOB                                                                             \
  { "group", "Work-items in a group", CLS_INTEGER, NULL, 1, 1024, CLS_POWER_OF_TWO, NULL }

/* The `group` knob: `wanted`, or the largest power of two that the device takes. If a kernel turns
   out to have a lower limit than the device, the runner lowers the device's and plans again. */
static inline uint64_t cls_group_size(cls_job *job, uint64_t wanted) {
  return cls_knob(job, "group", cls_power_below(cls_min(wanted, job->device->max_group_size)));
}

static inline bool cls_has_extension(const cls_job *job, const char *name) {
  const char *all = job->device->extensions;
  size_t length = strlen(name);
  for (const char *at = strstr(all, name); at; at = strstr(at + length, name))
    if ((at == all || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
      return true;
  return false;
}

/* Whether a built-in kernel file compiles here: a test for features that no extension lists. */
static inline bool cls_builds(cls_job *job, const char *file, const char *options) {
  return job->api->builds(job, file, options);
}

/* Begins a program from a built-in file, named as under kernels/. The definitions and launches that
   follow belong to it. Any source may `#include "common/types.cl"`. It may include other built-in
   files too, but those change between versions. */
static inline void cls_program(cls_job *job, const char *file) {
  job->api->program(job, file, NULL);
}

/* The same from the plugin's own text, which is copied; `name` appears in compilers' messages. */
static inline void cls_program_text(cls_job *job, const char *name, const char *source) {
  job->api->program(job, name, source);
}

CLS_PRINTF(2, 3) static inline void cls_options(cls_job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  job->api->options(job, format, arguments);
  va_end(arguments);
}

static inline void cls_define(cls_job *job, const char *name, uint64_t value) {
  cls_options(job, "-D%s=%llu", name, (unsigned long long)value);
}

static inline cls_range cls_range_1d(uint64_t items, uint64_t group) {
  return (cls_range){{items, 0, 0}, {group, 0, 0}};
}

static inline cls_range cls_range_2d(uint64_t across, uint64_t down, uint64_t group_across,
                                     uint64_t group_down) {
  return (cls_range){{across, down, 0}, {group_across, group_down, 0}};
}

static inline cls_argument cls_arg_buffer(const char *name) {
  return (cls_argument){.kind = CLS_ARGUMENT_BUFFER, .buffer = name};
}

static inline cls_argument cls_arg_scalar(cls_type type, double value) {
  return (cls_argument){.kind = CLS_ARGUMENT_SCALAR, .type = type, .value = value};
}

/* An `index_t`: 32 bits, or 64 when a buffer of the plan has 2^30 elements or more. */
static inline cls_argument cls_arg_index(uint64_t value) {
  return (cls_argument){.kind = CLS_ARGUMENT_INDEX, .value = (double)value};
}

/* A `real` that passes through cls_coefficient. */
static inline cls_argument cls_arg_coefficient(double value) {
  return (cls_argument){.kind = CLS_ARGUMENT_COEFFICIENT, .value = value};
}

static inline cls_argument cls_arg_local(uint64_t bytes) {
  return (cls_argument){.kind = CLS_ARGUMENT_LOCAL, .value = (double)bytes};
}

/* A vector of `type`, or with 0 a struct, by value. The bytes are copied by cls_launch. */
static inline cls_argument cls_arg_bytes(cls_type type, const void *bytes, size_t length) {
  return (cls_argument){CLS_ARGUMENT_BYTES, (const char *)bytes, type, (double)length};
}

/* cls_arg_sampler(CLS_EDGE_CLAMP | CLS_SAMPLER_LINEAR) */
static inline cls_argument cls_arg_sampler(unsigned sampler) {
  return (cls_argument){.kind = CLS_ARGUMENT_SAMPLER, .value = sampler};
}

static inline cls_argument cls_arg_null(void) {
  return (cls_argument){.kind = CLS_ARGUMENT_NULL};
}

#define CLS_CALL(job, is_proof, entry, range, ...)                                                 \
  (job)->api->call((job),                                                                          \
                   &(cls_kernel_call){(entry), (range), (cls_argument[]){__VA_ARGS__},             \
                                      CLS_LENGTH(((cls_argument[]){__VA_ARGS__})), (is_proof)})

/* cls_launch(job, "scale", cls_range_1d(n, 64), cls_arg_buffer("x"), cls_arg_index(n)) */
#define cls_launch(job, entry, range, ...) CLS_CALL(job, false, entry, range, __VA_ARGS__)
#define cls_launch_proof(job, entry, range, ...) CLS_CALL(job, true, entry, range, __VA_ARGS__)

/* An untimed launch that fills CLS_PACKED buffers from constants and tables, as an inference engine
   does when it loads a model. It runs whenever those get new data, before any timed launch. */
#define cls_launch_packing(job, entry, range, ...)                                                 \
  (job)->api->call_packing((job),                                                                  \
                           &(cls_kernel_call){(entry), (range), (cls_argument[]){__VA_ARGS__},     \
                                              CLS_LENGTH(((cls_argument[]){__VA_ARGS__})), false})

/* In place of a launch: the driver's own command to copy a whole buffer into one as long. */
static inline void cls_copy(cls_job *job, const char *from, const char *to) {
  job->api->copy(job, from, to);
}

/* cls_use_step(job, .enqueue = call_library, .state = state). Libraries take no SVM or USM
   pointers, so such a case is skipped in those modes. */
#define cls_use_step(job, ...) (job)->api->step((job), &(cls_step){__VA_ARGS__})

/* In a step: the buffer's cl_mem. */
static inline struct _cl_mem *cls_memory_object(cls_job *job, const char *buffer) {
  return job->api->memory_object(job, buffer);
}

/* In `verify`. An in-out buffer reads as it was before the run. Every output must be compared. */

/* Whether the device rounds the case's arithmetic toward zero. The runner then doubles the unit
   roundoff in default bounds. The errors also share a sign, which a long sum's bound must allow. */
static inline bool cls_rounds_toward_zero(const cls_job *job) {
  return job->device->rounds_toward_zero && cls_arithmetic_type(job->precision) == CLS_FP32;
}

/* The buffer in its own type. */
static inline const void *cls_data(cls_job *job, const char *buffer) {
  return job->api->data(job, buffer);
}

static inline void cls_read(cls_job *job, const char *buffer, uint64_t first, size_t count,
                            double *values) {
  job->api->read(job, buffer, first, count, values);
}

/* cls_expect(job, "y", first, count, expected, .scale = magnitudes, .roundings = 16) */
#define cls_expect(job, ...) (job)->api->expect((job), &(cls_expectation){.buffer = __VA_ARGS__})

/* The whole buffer, bit for bit. */
static inline void cls_expect_bytes(cls_job *job, const char *buffer, const void *expected) {
  job->api->expect_bytes(job, buffer, expected);
}

/* cls_expect_small(job, "y", "l2", row, .error = e, .scale = norm, .roundings = 20) */
#define cls_expect_small(job, ...)                                                                 \
  (job)->api->expect_small((job), &(cls_measured_error){.buffer = __VA_ARGS__})

/* Shared libraries */

typedef struct {
  const char *benchmark;
  cls_variant variant;
} cls_added_variant;

/* What a shared library exports, under the name `cls_plugin_entry`. */
typedef struct {
  unsigned interface_version;             /* CLS_INTERFACE_VERSION */
  const cls_benchmark *const *benchmarks; /* ends with NULL; may be NULL */
  const cls_added_variant *variants;      /* ends with an empty item; may be NULL */
} cls_plugin;

extern const cls_plugin cls_plugin_entry;

#endif
