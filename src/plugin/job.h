/* The runner's side of a job: the plan that a benchmark recorded, and its checks so far. */
#ifndef PLUGIN_JOB_H
#define PLUGIN_JOB_H

#include "base/heap.h"
#include "plugin/case.h"
#include "verify/compare.h"

#include <setjmp.h>

/* Only in a chain's plan: an in-out buffer that is not handed back, as a proof is not. */
#define ROLE_IN_PROOF ((cls_role)(CLS_PACKED + 1))

typedef struct planned_buffer {
  cls_buffer spec;      /* an image's shape ends with its channels, if it has several */
  cls_image image;      /* where spec.is_image */
  bool is_refilled;     /* scratch that gets its generated values again before each iteration */
  bool stays_on_device; /* an output of a chain's stage that the host reads only to check it */
  bool has_lanes;       /* the last extent counts the lanes of a user's vectors */
  bool is_shapeless;    /* a user gave only its count */
  double slack;         /* adds to the default bound, in the buffer's own type */
  /* Where elements are structs or padded vectors, each field is checked as an array of its own. */
  struct planned_buffer *fields;
  size_t field_count;
  size_t stride;              /* of such elements, in bytes; in a field too */
  size_t offset, field_bytes; /* of a field, within each element */
  void *gathered;             /* or NULL: the memory behind a field's `produced` */
  uint64_t count, bytes;      /* of real numbers; UINT64_MAX where they overflow */
  /* The worker sets these: the host's copy of a generated input, and its view of an output. */
  const void *generated, *produced;
  const void *from_reference; /* what the reference wrote, where the job needs one */
  double *sensitivity;        /* or NULL: how far each of those elements moves with the inputs */
  unsigned poison_pattern;    /* with which the buffer was last poisoned */
  void *expected;             /* for a dump: the values that it was compared with; or NULL */
  bool was_compared;          /* by any call of `verify` so far */
  struct {
    uint8_t *seen; /* a bit for each element that was compared */
    uint64_t seen_count, wrong_count;
    bool has_norm; /* an error that stands for many elements was checked */
  } tally;         /* of the latest call of `verify` */
} planned_buffer;

typedef struct {
  const char *name, *source;
  text options;
} planned_program;

typedef enum {
  LAUNCH_TIMED,
  LAUNCH_PROOF,
  LAUNCH_PACKING,
  LAUNCH_SNAPSHOT /* a copy that runs among the timed launches, but only in checked iterations */
} launch_kind;

typedef struct {
  cls_kernel_call call;
  launch_kind kind;
  size_t program;
  size_t from, to; /* the buffers of a copy, which is a launch with no entry */
  bool is_marker;  /* has no entry either, and times the library's call in a chain's stage */
  struct {
    void (*enqueue)(void *context, const cls_opencl *opencl); /* or NULL; precedes the marker */
    void *context;
  } library;
} planned_launch;

/* Callbacks that need a device. They are NULL where a case is planned without one. */
typedef struct {
  void *context;
  bool (*builds)(void *context, const char *file, const char *options);
  struct _cl_mem *(*memory_object)(void *context, size_t buffer);
} job_services;

/* Is shown each comparison that `verify` makes, of an output or of one of its fields. */
typedef struct {
  void *context;
  void (*values)(void *context, const planned_buffer *part, const cls_expectation *expected);
  void (*bytes)(void *context, const planned_buffer *part, const void *expected);
  void (*norm)(void *context, const planned_buffer *part, const cls_measured_error *measured);
} comparison_observer;

/* The positions of a stage's buffer among those of its chain. */
typedef struct {
  size_t on_device;
  size_t verified; /* the same, or a snapshot if the next stage overwrites it */
} stage_buffer;

typedef struct {
  const char *name;
  bench_case item;
  struct job *plan, *chain; /* its own, and the one that runs */
  stage_buffer *buffers;    /* for each buffer of its own plan */
  planned_buffer *input;    /* the one that the stage before writes; NULL in the first stage */
  size_t received;          /* the chain's buffer that shows what that input held */
  void *usual_input;        /* or NULL: what that input would hold outside a chain */
  uint64_t verified_input;  /* a hash of what it had received when it was last verified; or 0 */
  size_t first_launch, last_launch; /* of the chain's timed ones */
  bool has_prepared_step;
} planned_stage;

/* Values that one knob may take. */
typedef struct {
  size_t knob, count;
  cls_value values[CLS_MAX_CANDIDATES];
} knob_choices;

typedef struct job {
  cls_job public; /* first, so that one pointer serves both sides */
  const bench_case *item;
  cls_device device;
  job_services services;
  failure stop; /* the first error or skip */
  bool is_skipped;

  planned_buffer *buffers;
  planned_program *programs;
  planned_launch *launches;
  size_t buffer_count, program_count, launch_count;
  cls_step step;
  cls_work work;
  bool has_exact_run;
  uint64_t exact_terms;
  bool keeps_expected; /* a dump wants the expected values */

  /* For users' kernels only. */
  bool needs_reference;
  bool is_unchecked;         /* there is nothing to compare the outputs with */
  bool can_perturb_inputs;   /* the reference can show which elements are sums that cancel */
  bool assumes_cancellation; /* every element gets the widest bound that the reference could give */

  /* For chains only. */
  planned_stage *stages;
  size_t stage_count;
  void (*generate)(struct job *self, planned_buffer *buffer, void *array);

  knob_set given, used;
  uint64_t calibrated_knobs;
  const char *const *candidates[MAX_KNOBS]; /* of the knobs left to cls_best_of */
  struct {
    bool is_wanted;
    size_t knob;
    double start, seconds;
  } calibration;
  struct {
    knob_choices choices; /* empty unless a knob is left to cls_best_for_kind */
    uint64_t kind;        /* a hash of that call's kind and candidates */
  } open_pick;

  output_check checked;
  const comparison_observer *observer; /* or NULL */
  const char *method;                  /* the weakest way in which an output was compared */
  arena pool, verify_pool;
  struct {
    jmp_buf *way_out; /* NULL outside `verify` */
    double needed, room;
  } verifying;
} job;

static inline job *job_of(cls_job *public) {
  return (job *)public;
}

void job_free(job *self);

/* Records the job's first error or skip, as cls_fail and cls_skip do. */
void job_stop(cls_job *public, bool is_skip, const char *format, va_list arguments);

/* Skips the case. Returns false, like `fail`. */
bool job_skip(job *self, const char *format, ...) CLS_PRINTF(2, 3);

/* Unless the bytes are within the limit, skips: "WHAT needs NEEDED; LIMIT_NAME LIMIT". */
bool job_within(job *self, const char *what, uint64_t needed, uint64_t limit,
                const char *limit_name);
/* Both return NULL if there is no such buffer, and job_buffer also fails the job. */
planned_buffer *job_find_buffer(job *self, const char *name);
planned_buffer *job_buffer(job *self, const char *name);

compared_output buffer_as_output(const planned_buffer *buffer, double roundings);

/* The arrays in which a buffer is checked: its fields, or else itself. */
static inline size_t buffer_part_count(const planned_buffer *buffer) {
  return buffer->field_count ? buffer->field_count : 1;
}

static inline planned_buffer *buffer_part(const planned_buffer *buffer, size_t at) {
  return buffer->field_count ? &buffer->fields[at] : (planned_buffer *)buffer;
}

/* Gives a part's values, from those of its whole buffer. A field's are gathered into *room, which
   is taken from the pool if it is NULL. */
const void *part_values(const planned_buffer *part, const void *whole, arena *pool, void **room);

/* Sets the `produced` of an output and of its fields. `whole` may be NULL. */
void buffer_set_produced(job *self, planned_buffer *buffer, const void *whole);

/* Whether it, or one of its stages, calls a library. */
bool job_calls_library(const job *self);

/* Whether it, or one of its stages, asks for an exact run. */
bool job_has_exact_run(const job *self);

/* Whether kernels need 64-bit indices. */
bool job_has_wide_indices(const job *self);

/* Whether the kernels overwrite its data, which must so be uploaded again in any scope. */
static inline bool role_is_restored(cls_role role) {
  return role == CLS_IN_OUT || role == ROLE_IN_PROOF;
}

static inline bool role_is_generated(cls_role role) {
  return role == CLS_INPUT || role == CLS_CONSTANT || role_is_restored(role) || role == CLS_TABLE;
}

static inline bool buffer_is_generated(const planned_buffer *buffer) {
  return role_is_generated(buffer->spec.role) || buffer->is_refilled;
}

static inline bool role_is_uploaded(cls_role role) {
  return role == CLS_INPUT || role_is_restored(role);
}

static inline bool role_is_downloaded(cls_role role) {
  return role == CLS_OUTPUT || role == CLS_IN_OUT;
}

static inline bool role_is_checked(cls_role role) {
  return role_is_downloaded(role) || role == CLS_PROOF || role == ROLE_IN_PROOF;
}

/* Whether a suite may supply the buffer's data. */
static inline bool role_is_supplied(cls_role role) {
  return role_is_generated(role) && role != CLS_TABLE;
}

/* Whether only kernels touch the buffer's data. */
static inline bool role_stays_on_device(cls_role role) {
  return role == CLS_SCRATCH || role == CLS_PACKED;
}

/* Whether the buffer is part of the problem, and not of one variant's way to solve it. */
static inline bool role_is_public(cls_role role) {
  return !role_stays_on_device(role) && role != CLS_TABLE;
}

#endif
