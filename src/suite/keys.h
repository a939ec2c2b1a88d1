/* The keys of suites. These tables drive parsing, defaults, ranges, help and the schema. */
#ifndef SUITE_KEYS_H
#define SUITE_KEYS_H

#include <clsuite.h>

#define TIMES_SIGN "\xc3\x97"
#define DEGREE_SIGN "\xc2\xb0"

typedef enum {
  KEY_BENCHMARK,
  KEY_SIZES,
  KEY_PRECISION,
  KEY_VARIANT,
  KEY_MEMORY,
  KEY_IN_FLIGHT,
  KEY_RATE,
  KEY_PARAMS,
  KEY_TUNING,
  KEY_SCOPE,
  KEY_DEADLINE,
  KEY_ITERATIONS,
  KEY_NOISE,
  KEY_MAX_TIME,
  KEY_WARMUP,
  KEY_ROUNDS,
  KEY_CACHE,
  KEY_CLOCK,
  KEY_TOLERANCE,
  KEY_TIMEOUT,
  KEY_COOLDOWN,
  KEY_SEED,
  KEY_BUILD_OPTIONS,
  KEY_LABEL,
  KEY_WEIGHT,
  KEY_INPUTS,
  KEY_EXCLUDE,
  KEY_STAGES,
  KEY_SOURCE, /* this and those after it define a user's kernel */
  KEY_ENTRY,
  KEY_ARGS,
  KEY_GLOBAL,
  KEY_LOCAL,
  KEY_LAUNCHES,
  KEY_DEFINES,
  KEY_REQUIRE,
  KEY_WORK,
  KEY_REFERENCE,
  KEY_EXPECTED,
  KEY_COUNT,
  KEY_SUITE = KEY_COUNT /* no key of an entry, but filters can name it */
} entry_key;

typedef enum {
  FORM_BENCHMARK,
  FORM_AXIS,       /* a value, a list or a range */
  FORM_NAMED_AXES, /* a map of those */
  FORM_VALUE,      /* one value, as the key describes it */
  FORM_TEXT,
  FORM_TOLERANCE,
  FORM_COOLDOWN,
  FORM_EXCLUDE,
  FORM_STAGES,
  FORM_FILES,      /* a map of .npy files, or a folder */
  FORM_KERNEL_SPEC /* read along with the rest of a user's kernel */
} key_form;

typedef struct {
  key_form form;
  cls_key key; /* with no fallback where the default is the benchmark's */
} entry_key_facts;

extern const entry_key_facts entry_keys[KEY_COUNT];

/* In any letter case, with `size` for `sizes`; KEY_COUNT if unknown. */
entry_key entry_key_find(const char *name);

/* The key's name in the CSV's columns and in filters. */
const char *key_column_name(entry_key key);

static inline bool key_is_named(entry_key key) {
  return key == KEY_PARAMS || key == KEY_TUNING;
}

/* Whether a stage of a chain can have the key. The others concern the chain as a whole. */
bool key_suits_stage(entry_key key);

/* The table that `params` or `tuning` draws on. */
const cls_key *named_keys(const cls_benchmark *benchmark, entry_key key);

typedef enum {
  TOP_SUITE,
  TOP_DESCRIPTION,
  TOP_DEVICE,
  TOP_DEFAULTS,
  TOP_BENCHMARKS,
  TOP_INCLUDE,
  TOP_COUNT
} top_key;

typedef enum { RANGE_FROM, RANGE_TO, RANGE_TIMES, RANGE_PLUS, RANGE_COUNT } range_key;
typedef enum { TOLERANCE_REL, TOLERANCE_ABS, TOLERANCE_COUNT } tolerance_key;

typedef enum { WORK_FLOPS, WORK_OPS, WORK_FRAMES, WORK_BYTES, WORK_COUNT } work_key;

typedef enum {
  ARGUMENT_NAME,
  ARGUMENT_TYPE,
  ARGUMENT_ROLE,
  ARGUMENT_COUNT,
  ARGUMENT_SHAPE,
  ARGUMENT_RANGE,
  ARGUMENT_FILL,
  ARGUMENT_VALUE,
  ARGUMENT_IMAGE,
  ARGUMENT_CHANNELS,
  ARGUMENT_SAMPLER,
  ARGUMENT_FIELDS,
  ARGUMENT_KEY_COUNT
} argument_key;

typedef enum { SAMPLER_COORDINATES, SAMPLER_EDGE, SAMPLER_FILTER, SAMPLER_KEY_COUNT } sampler_key;

typedef enum {
  LAUNCH_ENTRY,
  LAUNCH_ARGS,
  LAUNCH_GLOBAL,
  LAUNCH_LOCAL,
  LAUNCH_REPEAT,
  LAUNCH_SOURCE, /* this and those after it are the reference's only */
  LAUNCH_LAUNCHES,
  LAUNCH_DEVICE,
  LAUNCH_KEY_COUNT
} launch_key;

/* Each ends with an empty item. */
extern const cls_key work_keys[WORK_COUNT + 1], argument_keys[ARGUMENT_KEY_COUNT + 1];
extern const cls_key launch_keys[LAUNCH_SOURCE + 1], reference_keys[LAUNCH_KEY_COUNT + 1];
extern const cls_key sampler_keys[SAMPLER_KEY_COUNT + 1];
extern const cls_key top_keys[TOP_COUNT + 1];
extern const cls_key tolerance_keys[TOLERANCE_COUNT + 1];
extern const char *const range_names[RANGE_COUNT + 1];

extern const cls_key extent_key, celsius_key;

#endif
