/* runner describe NAME: all that a suite can say about one benchmark. */
#include "base/elements.h"
#include "base/keys.h"
#include "base/table.h"
#include "chain/chain.h"
#include "cli/commands.h"
#include "custom/kernel.h"
#include "suite/expand/value.h"

#include <stdlib.h>

static void add_fact(table *grid, const char *title, const char *fact) {
  if (!fact)
    return;
  table_add(grid, COLOUR_BOLD, "%s", title);
  table_add(grid, COLOUR_NONE, "%s", fact);
}

static void add_size(text *fact, const cls_benchmark *benchmark) {
  if (benchmark_is_custom(benchmark) || benchmark_is_chain(benchmark)) {
    text_add(fact, benchmark->size_help);
    return;
  }
  text_add(fact, size_shapes(benchmark->size_kind));
  if (benchmark->size_kind == CLS_SIZE_NONE)
    return;
  if (benchmark->size_help)
    text_format(fact, ": %s", benchmark->size_help);
  text_format(fact, " (default: %s)", benchmark->default_size);
}

static void add_precisions(text *fact, const cls_benchmark *benchmark) {
  const char **names = offered_names(NULL, benchmark, KEY_PRECISION);
  names_join(fact, names);
  free(names);
  text_format(fact, " (default: %s)", precision_name(benchmark_default_precision(benchmark)));
}

static void add_units(text *fact, const cls_benchmark *benchmark) {
  const char *usual = benchmark_unit(benchmark, benchmark_default_precision(benchmark));
  const char *integer = benchmark_unit(benchmark, CLS_INT32);
  text_add(fact, usual);
  if ((benchmark->precisions & ~CLS_FLOATS) && strcmp(usual, integer) != 0)
    text_format(fact, "; %s for integers", integer);
}

static void print_facts(const cls_benchmark *benchmark) {
  static const char *const scopes[] = {[CLS_APPLICATION] = "end-to-end (default) or kernel",
                                       [CLS_PROBE] = "kernel (default) or end-to-end",
                                       [CLS_TRANSFER] = "end-to-end"};
  static const struct {
    const char *title;
    void (*add)(text *fact, const cls_benchmark *benchmark);
  } facts[] = {{"Size", add_size}, {"Precisions", add_precisions}, {"Unit", add_units}};
  table grid = {.alignment = "ll"};
  for (size_t at = 0; at < CLS_LENGTH(facts); at++) {
    text fact = {0};
    facts[at].add(&fact, benchmark);
    add_fact(&grid, facts[at].title, text_string(&fact));
    text_free(&fact);
  }
  add_fact(&grid, "Work", benchmark->work_help);
  add_fact(&grid, "Scope", scopes[benchmark->family]);
  add_fact(&grid, "Tolerance", benchmark->tolerance_help);
  add_fact(&grid, "", "A suite's own is abs + rel x scale; unless stated, the scale is |expected|");
  table_print(&grid, stdout, "");
}

static void print_variants(const cls_benchmark *benchmark) {
  table grid = {.alignment = "ll"};
  for (const cls_variant *each = benchmark->variants; each->name; each++) {
    table_add(&grid, COLOUR_BOLD, "%s", each->name);
    table_add(&grid, COLOUR_NONE, "%s%s", each->summary ? each->summary : "",
              strcmp(each->name, benchmark_default_variant(benchmark)) == 0 ? " (default)" : "");
  }
  puts("\nVariants:");
  table_print(&grid, stdout, "  ");
}

static void print_keys(const char *title, const cls_key *keys) {
  table grid = {.alignment = "ll"};
  for (const cls_key *each = keys; each && each->name; each++) {
    text help = {0};
    key_add_help(&help, each);
    add_fact(&grid, each->name, text_string(&help));
    text_free(&help);
  }
  printf("\n%s:%s\n", title, keys_count(keys) ? "" : " none");
  table_print(&grid, stdout, "  ");
}

static void print_entry(const cls_benchmark *benchmark) {
  printf("\nA suite entry to paste:\n\nbenchmarks:\n  - benchmark: %s\n", benchmark->name);
  if (benchmark->size_kind != CLS_SIZE_NONE)
    printf("    sizes: [%s]\n", benchmark->default_size);
  printf("    precision: %s\n    variant: %s\n    memory: %s\n",
         precision_name(benchmark_default_precision(benchmark)),
         benchmark_default_variant(benchmark), entry_keys[KEY_MEMORY].key.fallback);
  size_t count = keys_count(benchmark->params);
  for (size_t at = 0; at < count; at++)
    printf("%s%s: %s%s", at ? ", " : "    params: {", benchmark->params[at].name,
           benchmark->params[at].fallback, at + 1 == count ? "}\n" : "");
}

static void print_help(const char *title, const cls_key *keys, size_t count) {
  table grid = {.alignment = "ll"};
  for (const cls_key *each = keys; each < keys + count; each++) {
    text help = {0};
    text_format(&help, "%s%s", each->help, each->words ? ": " : "");
    names_join(&help, each->words);
    add_fact(&grid, each->name, text_string(&help));
    text_free(&help);
  }
  printf("\n%s:\n", title);
  table_print(&grid, stdout, "  ");
}

/* The entry itself declares what other benchmarks list here. */
static void print_kernel_keys(void) {
  cls_key keys[KEY_COUNT - KEY_SOURCE];
  for (entry_key key = KEY_SOURCE; key < KEY_COUNT; key++)
    keys[key - KEY_SOURCE] = entry_keys[key].key;
  print_help("Keys of the entry", keys, CLS_LENGTH(keys));
  print_help("Keys of an argument", argument_keys, ARGUMENT_KEY_COUNT);
  print_help("Keys of a sampler", sampler_keys, SAMPLER_KEY_COUNT);
  print_help("Keys of the reference; the first five serve each launch too", reference_keys,
             LAUNCH_KEY_COUNT);
  print_help("Keys of work", work_keys, WORK_COUNT);
  text functions = {0};
  names_join(&functions, expression_functions);
  printf("\nNames under params and tuning reach the source as macros. Expressions take those and\n"
         "the size's, + - * / %%, and %s.\n",
         text_string(&functions));
  text_free(&functions);
  puts("\nA suite entry to paste:\n\n"
       "benchmarks:\n"
       "  - benchmark: kernel\n"
       "    source: saxpy.cl\n"
       "    entry: saxpy\n"
       "    sizes: [1M]\n"
       "    params: {scale: 2.5}\n"
       "    tuning: {group: [64, 256]}\n"
       "    args:\n"
       "      - {name: x, role: input, type: float, count: n}\n"
       "      - {name: y, role: in-out, type: float, count: n}\n"
       "      - {name: a, type: float, value: scale}\n"
       "      - {name: len, type: int, value: n}\n"
       "    global: round_up(n, group)\n"
       "    local: group\n"
       "    work: {flops: 2 * n, bytes: 12 * n}\n"
       "    reference: {entry: saxpy_plain, global: n}");
}

static void print_chain_keys(void) {
  text names = {0};
  for (entry_key key = 0; key < KEY_SOURCE; key++) {
    if (key_suits_stage(key)) {
      text_separate(&names, ", ");
      text_add(&names, entry_keys[key].key.name);
    }
  }
  printf("\nKeys of a stage, besides those of a kernel:\n  %s\n", text_string(&names));
  text_free(&names);
  puts("\nA suite entry to paste:\n\n"
       "benchmarks:\n"
       "  - benchmark: chain\n"
       "    stages:\n"
       "      - {benchmark: conv2d, sizes: 1080x1920, params: {k: 5}}\n"
       "      - {benchmark: relu}\n"
       "      - {benchmark: maxpool}");
}

static exit_code describe(const invocation *call, failure *error) {
  const char *name = call->operands.items[0];
  const cls_benchmark *benchmark = registry_find(call->known, name);
  if (!benchmark) {
    const char **names = offered_names(call->known, NULL, KEY_BENCHMARK);
    text message = {0};
    names_add_unknown(&message, "benchmark", name, names);
    fail(error, "%s", text_string(&message));
    text_free(&message);
    free(names);
    return EXIT_BAD_INPUT;
  }
  printf("%s: %s\n\n", benchmark->name, benchmark->summary);
  print_facts(benchmark);
  if (benchmark_is_custom(benchmark)) {
    print_kernel_keys();
    return EXIT_FINE;
  }
  if (benchmark_is_chain(benchmark)) {
    print_chain_keys();
    return EXIT_FINE;
  }
  print_variants(benchmark);
  print_keys("Parameters", benchmark->params);
  print_keys("Knobs (chosen for the device, unless pinned under tuning)", benchmark->knobs);
  print_entry(benchmark);
  return EXIT_FINE;
}

const command describe_command = {"describe",
                                  "NAME",
                                  1,
                                  1,
                                  "Show a benchmark's sizes, parameters, variants and knobs",
                                  OPTIONS(&plugin_option, &help_option),
                                  describe};
