/* Declares each key of a suite once. */
#include "suite/vocabulary.h"

#include "base/elements.h"
#include "plugin/case.h"

#include <strings.h>

enum { DAY = 86400 };

#define PLAIN(form, key_name, key_help)                                                            \
  {                                                                                                \
    form, {                                                                                        \
      .name = (key_name), .help = (key_help)                                                       \
    }                                                                                              \
  }

const entry_key_facts entry_keys[KEY_COUNT] = {
    [KEY_BENCHMARK] = PLAIN(FORM_BENCHMARK, "benchmark", "A name from `runner list`"),
    [KEY_SIZES] = PLAIN(FORM_AXIS, "sizes",
                        "n, HxW or MxNxK: 4096, 640x480, 64K, 256MiB, 1e6. K, M and G are powers "
                        "of 1024"),
    [KEY_PRECISION] = {FORM_AXIS,
                       {"precision", "The element type; fp32 by default",
                        .words = precision_names}},
    [KEY_VARIANT] = PLAIN(FORM_AXIS, "variant", "The implementation; tuned by default"),
    [KEY_MEMORY] = {FORM_AXIS,
                    {"memory", "How data reaches the device; all is every mode", CLS_WORD, "copy",
                     .words = mode_names}},
    [KEY_PARAMS] = PLAIN(FORM_NAMED_AXES, "params", "What defines the problem"),
    [KEY_TUNING] = PLAIN(FORM_NAMED_AXES, "tuning",
                         "Knobs that change speed only; by default, chosen for the device"),
    [KEY_SCOPE] = {FORM_VALUE,
                   {"scope",
                    "What an iteration covers; by default end-to-end, or kernel for probes",
                    .words = scope_names}},
    [KEY_ITERATIONS] = {FORM_VALUE,
                        {"iterations", "Timed samples; auto samples until noise or max_time is met",
                         CLS_INTEGER, "auto", 1, MAX_ITERATIONS, CLS_ANY, CLS_WORDS("auto")}},
    [KEY_NOISE] = {FORM_VALUE,
                   {"noise", "Sampling stops once the median's 95% interval is this narrow",
                    CLS_FRACTION, "1%", 0, 0.5, CLS_ANY, NULL}},
    [KEY_MAX_TIME] = {FORM_VALUE,
                      {"max_time", "Sampling stops once this time is spent", CLS_SECONDS, "1s", 0,
                       DAY, CLS_ANY, NULL}},
    [KEY_WARMUP] = {FORM_VALUE,
                    {"warmup", "Untimed iterations", CLS_INTEGER, "auto", 0, MAX_ITERATIONS,
                     CLS_ANY, CLS_WORDS("auto")}},
    [KEY_ROUNDS] = {FORM_VALUE,
                    {"rounds", "Repeats the case in fresh processes, and pools the results",
                     CLS_INTEGER, "1", 1, 1000, CLS_ANY, NULL}},
    [KEY_CACHE] = {FORM_VALUE,
                   {"cache", "cold evicts the device's cache before each sample", CLS_WORD, "warm",
                    .words = cache_names}},
    [KEY_CLOCK] = {FORM_VALUE,
                   {"clock", "What times the kernels; auto takes events where they prove sound",
                    CLS_WORD, "auto", .words = clock_names}},
    [KEY_TOLERANCE] = {FORM_TOLERANCE,
                       {"tolerance", "A relative bound, or {rel, abs}; auto is the benchmark's own",
                        CLS_REAL, "auto", 0, 1e15, CLS_ANY, CLS_WORDS("auto")}},
    [KEY_TIMEOUT] = {FORM_VALUE,
                     {"timeout", "The longest time without progress from the device", CLS_SECONDS,
                      "60s", 0.001, DAY, CLS_ANY, NULL}},
    [KEY_COOLDOWN] = {FORM_COOLDOWN,
                      {"cooldown", "A time, or a temperature (45C), to wait for before each case",
                       CLS_SECONDS, "none", 0, DAY, CLS_ANY, CLS_WORDS("none")}},
    [KEY_SEED] = {FORM_VALUE,
                  {"seed", "The seed of the inputs", CLS_INTEGER, "1", 0, 0x1p53, CLS_ANY, NULL}},
    [KEY_BUILD_OPTIONS] = PLAIN(FORM_TEXT, "build_options", "Options for the kernel compiler"),
    [KEY_LABEL] = PLAIN(FORM_TEXT, "label", "Text for the label column"),
    [KEY_EXCLUDE] = PLAIN(FORM_EXCLUDE, "exclude", "Combinations to leave out"),
};

const cls_key top_keys[TOP_COUNT + 1] = {
    [TOP_SUITE] = {.name = "suite", .help = "The suite's name; by default, the file's"},
    [TOP_DESCRIPTION] = {.name = "description", .help = "What the suite is for"},
    [TOP_DEVICE] = {.name = "device", .help = "gpu, cpu, all, an index or part of a name"},
    [TOP_DEFAULTS] = {.name = "defaults", .help = "Keys that every entry inherits"},
    [TOP_BENCHMARKS] = {.name = "benchmarks", .help = "The entries, each the product of its axes"},
    [TOP_INCLUDE] = {.name = "include", .help = "Other suites, relative to this one"},
};

const cls_key tolerance_keys[TOLERANCE_COUNT + 1] = {
    [TOLERANCE_REL] = {"rel", "Multiplies the benchmark's scale", CLS_REAL, "0", 0, 1e15, CLS_ANY,
                       NULL},
    [TOLERANCE_ABS] = {"abs", "Adds to the bound", CLS_REAL, "0", 0, 1e15, CLS_ANY, NULL},
};

const char *const range_names[RANGE_COUNT + 1] = {"from", "to", "times", "plus"};

const cls_key extent_key = {"size", .kind = CLS_INTEGER, .minimum = 1, .maximum = 0x1p53};
const cls_key celsius_key = {"cooldown in Celsius", .kind = CLS_REAL, .minimum = 1, .maximum = 150};

entry_key entry_key_find(const char *name) {
  entry_key key = 0;
  while (key < KEY_COUNT && strcasecmp(entry_keys[key].key.name, name) != 0)
    key++;
  return key == KEY_COUNT && strcasecmp(name, "size") == 0 ? KEY_SIZES : key;
}

const char *key_column_name(entry_key key) {
  return key == KEY_SUITE ? "suite" : key == KEY_SIZES ? "size" : entry_keys[key].key.name;
}

const cls_key *named_keys(const cls_benchmark *benchmark, entry_key key) {
  return key == KEY_PARAMS ? benchmark->params : benchmark->knobs;
}
