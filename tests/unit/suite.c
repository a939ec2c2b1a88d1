/* Tests of suite/ that need a benchmark of their own, or that `runner check` does not show. */
#include "unit.h"

#include "base/files.h"
#include "suite/suite.h"

static void nothing(cls_job *job) {
  (void)job;
}

static const char *window_rule(const cls_job *job) {
  return cls_param(job, "window") > job->size[0] ? "the window must fit" : NULL;
}

#define BENCHMARK(...)                                                                             \
  &(const cls_benchmark) {                                                                         \
    CLS_INTERFACE_VERSION,                                                                         \
        .summary = "", .precisions = CLS_BIT(CLS_INT8), .plan = nothing, .verify = nothing,        \
        .variants = (const cls_variant[]){{"only", "", nothing}, {0}}, __VA_ARGS__                 \
  }

static const cls_key wide[] = {{"window", "", CLS_INTEGER, "8", 1, 999, CLS_ANY, NULL}, {0}};
static const cls_key narrow[] = {{"window", "", CLS_INTEGER, "1", 1, 4, CLS_ANY, NULL}, {0}};

static const cls_benchmark *const benchmarks[] = {
    BENCHMARK(.name = "slide", .default_size = "100", .params = wide, .broken_rule = window_rule),
    BENCHMARK(.name = "peak", .family = CLS_PROBE, .size_kind = CLS_SIZE_NONE, .params = narrow),
    NULL};

static registry known;
static suite_set *set;
static failure error;

static void unload(void) {
  suites_free(set);
  set = NULL;
  registry_free(&known);
  error = (failure){0};
}

static void load(const char *yaml, const char *override) {
  static const char *path = "my.suite.yaml";
  unload();
  assert_true(file_replace(path, yaml, strlen(yaml)));
  assert_true(registry_add(&known, &(cls_plugin){CLS_INTERFACE_VERSION, benchmarks, NULL}, &error));
  set = suites_load(&(suite_request){{&path, 1}, .overrides = {&override, override != NULL}},
                    &known, &error);
}

static bench_case case_at(size_t index) {
  bench_case item;
  assert_string_equal(error.message, "");
  assert_true(index < suites_count(set));
  suites_case(set, index, &item);
  return item;
}

UNIT(suite_settings_have_their_defaults) {
  load("benchmarks: [{benchmark: slide}]", NULL);
  bench_case item = case_at(0);
  case_settings s = item.settings;
  assert_string_equal(s.suite, "my.suite");
  assert_string_equal(item.variant, "only");
  assert_true(item.precision == CLS_INT8 && item.size[0] == 100 && item.size[2] == 1);
  assert_true(!*s.label && !*s.build_options && s.scope == SCOPE_END_TO_END && !s.tolerance.given);
  assert_true(s.iterations == COUNT_AUTO && s.warmup == COUNT_AUTO && s.rounds == COUNT_AUTO &&
              s.seed == 1);
  assert_true(s.noise == 0.01 && s.max_time == 1 && s.timeout == 60);
  assert_true(s.cache == CACHE_WARM && s.clock == TIMER_AUTO);
  assert_true(s.cooldown_seconds == 0 && s.cooldown_celsius == 0);
  unload();
}

UNIT(suite_settings_are_read_through_the_layers) {
  load("defaults: {benchmark: slide, cooldown: 45 c, iterations: 9, rounds: 3, clock: HOST}\n"
       "benchmarks:\n"
       "- {warmup: 0, noise: 50%, max_time: 250ms, timeout: 2min, seed: 9007199254740992}\n"
       "- {cooldown: 2sec, iterations: auto, rounds: 4, cache: cold, build_options: -DA=1 -w}",
       "rounds=5");
  case_settings s = case_at(0).settings;
  assert_true(s.iterations == 9 && s.warmup == 0 && s.rounds == 5 && s.clock == TIMER_HOST);
  assert_true(s.noise == 0.5 && s.max_time == 0.25 && s.timeout == 120 && s.seed == 1ULL << 53);
  assert_true(s.cooldown_seconds == 0 && s.cooldown_celsius == 45);
  s = case_at(1).settings;
  assert_true(s.iterations == COUNT_AUTO && s.rounds == 5 && s.cache == CACHE_COLD);
  assert_true(s.cooldown_seconds == 2 && s.cooldown_celsius == 0);
  assert_string_equal(s.build_options, "-DA=1 -w");
  unload();
}

static void assert_tolerance(size_t index, bool given, double relative, double absolute) {
  tolerance found = case_at(index).settings.tolerance;
  assert_true(found.given == given && found.relative == relative && found.absolute == absolute);
}

UNIT(a_tolerance_is_replaced_whole_except_by_a_dotted_override) {
  const char *yaml = "defaults: {benchmark: slide, tolerance: {rel: 1, abs: 2}}\n"
                     "benchmarks: [{seed: 1}, {tolerance: {rel: 3}}, {tolerance: auto}, "
                     "{tolerance: 0}]";
  load(yaml, NULL);
  assert_tolerance(0, true, 1, 2);
  assert_tolerance(1, true, 3, 0);
  assert_tolerance(2, false, 0, 0);
  assert_tolerance(3, true, 0, 0);
  load(yaml, "tolerance.rel=1e-4");
  assert_tolerance(0, true, 1e-4, 2);
  assert_tolerance(2, true, 1e-4, 0);
  load(yaml, "tolerance=5");
  assert_tolerance(0, true, 5, 0);
  unload();
}

UNIT(a_benchmark_without_a_size_ignores_inherited_ones) {
  load("defaults: {sizes: [1, 2], params: {window: [2, 9]}}\nbenchmarks: [{benchmark: peak}]",
       NULL);
  assert_int_equal(case_at(0).settings.scope, SCOPE_KERNEL);
  assert_int_equal(suites_count(set), 2);
  bench_case fine = case_at(0), foreign = case_at(1);
  assert_string_equal(fine.skip_reason, "");
  assert_string_equal(foreign.skip_reason, "peak does not offer window 9");
  load("benchmarks: [{benchmark: peak, size: 1}]", NULL);
  assert_string_equal(error.message, "my.suite.yaml:1:38: peak has no size");
  unload();
}

UNIT(a_broken_rule_is_an_error_only_where_the_entry_is_to_blame) {
  load("defaults: {size: 20}\nbenchmarks: [{benchmark: slide, params: {window: 50}}]", NULL);
  bench_case item = case_at(0);
  assert_string_equal(item.skip_reason, "slide: the window must fit");
  load("defaults: {params: {window: 50}}\nbenchmarks: [{benchmark: slide, size: 4}]", NULL);
  assert_string_equal(error.message, "my.suite.yaml:2:39: slide 4 window=50: the window must fit");
  unload();
}

UNIT(included_suites_keep_their_name_and_inherit_a_device) {
  const char *plain = "benchmarks: [{benchmark: peak}]";
  const char *own = "device: cpu\nbenchmarks: [{benchmark: peak}]";
  assert_true(file_replace("plain.yaml", plain, strlen(plain)));
  assert_true(file_replace("own.yaml", own, strlen(own)));
  load("suite: outer\ndevice: [gpu, 1]\ninclude: [plain.yaml, own.yaml]", NULL);
  assert_string_equal(case_at(1).settings.suite, "own");
  assert_string_equal(suites_name(set), "outer");
  assert_int_equal(suites_devices(set, 0).count, 2);
  assert_string_equal(suites_devices(set, 0).items[1], "1");
  assert_string_equal(suites_devices(set, 1).items[0], "cpu");
  unload();
}
