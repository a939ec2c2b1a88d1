/* Declares each key of a suite once. */
#include "suite/keys.h"

#include "base/elements.h"
#include "base/pixels.h"
#include "plugin/case.h"

#include <strings.h>

enum { DAY = 86400 };

#define ENTRY_HELP "The kernel's function"
#define GLOBAL_HELP "The work-items, in one to three dimensions"
#define LOCAL_HELP "The work-items of a group; by default, the driver chooses"
#define LAUNCHES_HELP "Several kernels that run one after another"

#define PLAIN(form, key_name, key_help)                                                            \
  {                                                                                                \
    form, {                                                                                        \
      .name = (key_name), .help = (key_help)                                                       \
    }                                                                                              \
  }

const entry_key_facts entry_keys[KEY_COUNT] = {
    [KEY_BENCHMARK] = PLAIN(FORM_BENCHMARK, "benchmark", "A name from `runner list`"),
    [KEY_SIZES] = PLAIN(FORM_AXIS, "sizes",
                        "n, HxW or MxNxK: 4096, 1080x1920, 64K, 256MiB, 1e6. K, M and G are powers "
                        "of 1024"),
    [KEY_PRECISION] = {FORM_AXIS,
                       {"precision", "The element type; fp32 by default",
                        .words = precision_names}},
    [KEY_VARIANT] = PLAIN(FORM_AXIS, "variant", "The implementation; tuned by default"),
    [KEY_MEMORY] = {FORM_AXIS,
                    {"memory", "How data reaches the device; all is every mode", CLS_WORD, "copy",
                     .words = mode_names}},
    [KEY_IN_FLIGHT] = {FORM_AXIS,
                       {"in_flight", "Iterations that overlap, each with buffers of its own",
                        CLS_INTEGER, "1", 1, MAX_IN_FLIGHT, CLS_ANY, NULL}},
    [KEY_RATE] = {FORM_AXIS,
                  {"rate", "Frames that are due each second; none runs them back to back",
                   CLS_FREQUENCY, "none", 0.1, 1e5, CLS_ANY, CLS_WORDS("none")}},
    [KEY_PARAMS] = PLAIN(FORM_NAMED_AXES, "params", "What defines the problem"),
    [KEY_TUNING] = PLAIN(FORM_NAMED_AXES, "tuning",
                         "Knobs that change speed only; by default, chosen for the device"),
    [KEY_SCOPE] = {FORM_VALUE,
                   {"scope",
                    "What an iteration covers; by default end-to-end, or kernel for probes",
                    .words = scope_names}},
    [KEY_DEADLINE] = {FORM_VALUE,
                      {"deadline", "A frame that takes longer is late; auto is in_flight / rate",
                       CLS_SECONDS, "auto", 1e-6, 3600, CLS_ANY, CLS_WORDS("auto")}},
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
                    {"rounds",
                     "Fresh processes that each run the case; auto is 5 to 50, which share "
                     "max_time and iterations",
                     CLS_INTEGER, "auto", 1, MAX_ROUNDS, CLS_ANY, CLS_WORDS("auto")}},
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
    [KEY_WEIGHT] = {FORM_VALUE,
                    {"weight",
                     "How often the case runs in one unit of the work that its label names",
                     CLS_REAL, "none", 1e-9, 1e9, CLS_ANY, CLS_WORDS("none")}},
    [KEY_EXCLUDE] = PLAIN(FORM_EXCLUDE, "exclude", "Combinations to leave out"),
    [KEY_STAGES] = PLAIN(FORM_STAGES, "stages",
                         "A chain's benchmarks, each of which takes the output of the one before"),
    [KEY_INPUTS] =
        PLAIN(FORM_FILES, "inputs", "A .npy file for each named input, or a folder from --dump"),
    [KEY_SOURCE] =
        PLAIN(FORM_KERNEL_SPEC, "source", "The .cl file, or a list of them, relative to the suite"),
    [KEY_ENTRY] = PLAIN(FORM_KERNEL_SPEC, "entry", ENTRY_HELP),
    [KEY_ARGS] = PLAIN(FORM_KERNEL_SPEC, "args", "The kernel's arguments, in order"),
    [KEY_GLOBAL] = PLAIN(FORM_KERNEL_SPEC, "global", GLOBAL_HELP),
    [KEY_LOCAL] = PLAIN(FORM_KERNEL_SPEC, "local", LOCAL_HELP),
    [KEY_LAUNCHES] = PLAIN(FORM_KERNEL_SPEC, "launches", LAUNCHES_HELP),
    [KEY_DEFINES] = PLAIN(FORM_KERNEL_SPEC, "defines", "Macros, each an expression or text"),
    [KEY_REQUIRE] = PLAIN(FORM_KERNEL_SPEC, "require",
                          "Rules such as a * b <= 256; other combinations are left out"),
    [KEY_WORK] = PLAIN(FORM_KERNEL_SPEC, "work", "The flops, frames or bytes of one iteration"),
    [KEY_REFERENCE] =
        PLAIN(FORM_KERNEL_SPEC, "reference",
              "The untimed launch that gives the right outputs, unoptimized, or none"),
    [KEY_EXPECTED] =
        PLAIN(FORM_FILES, "expected", "A .npy file for each named output, or a folder from --dump"),
};

const cls_key work_keys[WORK_COUNT + 1] = {
    [WORK_FLOPS] = {.name = "flops", .help = "Operations, which make the unit GFLOP/s or GOP/s"},
    [WORK_OPS] = {.name = "ops", .help = "The same as flops"},
    [WORK_FRAMES] = {.name = "frames", .help = "Frames, which make the unit frames/s"},
    [WORK_BYTES] = {.name = "bytes", .help = "Bytes moved; by default, each buffer's once"},
};

const cls_key argument_keys[ARGUMENT_KEY_COUNT + 1] = {
    [ARGUMENT_NAME] = {.name = "name", .help = "For launches, inputs, expected and --dump"},
    [ARGUMENT_TYPE] = {.name = "type",
                       .help = "float, uint, uchar4, unorm8..., or real for the precision"},
    [ARGUMENT_ROLE] = {"role", "What the memory is for; a number has none",
                       .words = CLS_WORDS("input", "constant", "output", "in-out", "scratch",
                                          "local", "none")},
    [ARGUMENT_COUNT] = {.name = "count", .help = "The number of elements"},
    [ARGUMENT_SHAPE] = {.name = "shape",
                        .help = "In place of count: up to three extents, rows first"},
    [ARGUMENT_RANGE] = {.name = "range", .help = "[low, high] of the random values"},
    [ARGUMENT_FILL] = {.name = "fill", .help = "In place of range: the value of element i"},
    [ARGUMENT_VALUE] = {.name = "value", .help = "A number, or a list for a vector or a buffer"},
    [ARGUMENT_IMAGE] = {"image", "Makes it an image, whose shape counts pixels",
                        .words = image_kind_names},
    [ARGUMENT_CHANNELS] = {"channels", "Of an image", CLS_WORD, "rgba", .words = channels_names},
    [ARGUMENT_SAMPLER] = {.name = "sampler", .help = "A sampler's coordinates, edge and filter"},
    [ARGUMENT_FIELDS] = {.name = "fields", .help = "In place of type: the fields of a struct"},
};

const cls_key sampler_keys[SAMPLER_KEY_COUNT + 1] = {
    [SAMPLER_COORDINATES] = {"coordinates", "In pixels, or from 0 to 1", CLS_WORD, "unnormalized",
                             .words = CLS_WORDS("unnormalized", "normalized")},
    [SAMPLER_EDGE] = {"edge", "What lies outside the image", CLS_WORD, "clamp-to-edge",
                      .words = edge_names},
    [SAMPLER_FILTER] = {"filter", "What lies between pixels", CLS_WORD, "nearest",
                        .words = CLS_WORDS("nearest", "linear")},
};

#define LAUNCH_KEYS                                                                                \
  [LAUNCH_ENTRY] = {.name = "entry", .help = ENTRY_HELP},                                          \
  [LAUNCH_ARGS] = {.name = "args", .help = "Names from the entry's args, or further arguments"},   \
  [LAUNCH_GLOBAL] = {.name = "global", .help = GLOBAL_HELP},                                       \
  [LAUNCH_LOCAL] = {.name = "local", .help = LOCAL_HELP},                                          \
  [LAUNCH_REPEAT] = {.name = "repeat", .help = "How many times it is launched in a row"}

const cls_key launch_keys[LAUNCH_SOURCE + 1] = {LAUNCH_KEYS};

const cls_key reference_keys[LAUNCH_KEY_COUNT + 1] = {
    LAUNCH_KEYS,
    [LAUNCH_SOURCE] = {.name = "source", .help = "Another .cl file"},
    [LAUNCH_LAUNCHES] = {.name = "launches", .help = LAUNCHES_HELP},
    [LAUNCH_DEVICE] = {.name = "device",
                       .help = "Another device: cpu, gpu, an index or part of a name"},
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

bool key_suits_stage(entry_key key) {
  return key <= KEY_VARIANT || key_is_named(key) || key == KEY_TOLERANCE ||
         key == KEY_BUILD_OPTIONS || key == KEY_INPUTS || key == KEY_EXCLUDE || key >= KEY_SOURCE;
}

const cls_key *named_keys(const cls_benchmark *benchmark, entry_key key) {
  return key == KEY_PARAMS ? benchmark->params : benchmark->knobs;
}
