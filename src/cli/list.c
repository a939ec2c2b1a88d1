/* runner list: the benchmarks, or the installed suites. */
#include "base/table.h"
#include "cli/commands.h"
#include "cli/suite_files.h"

static const option suites_option = {"suites", 0, NULL,
                                     "List the installed suites, which run by name, instead"};

static void add_benchmarks(table *grid, const registry *known) {
  for (size_t at = 0; at < known->count; at++) {
    const cls_benchmark *benchmark = &known->benchmarks[at];
    table_add(grid, COLOUR_BOLD, "%s", benchmark->name);
    table_add(grid, COLOUR_NONE, "%s",
              benchmark_unit(benchmark, benchmark_default_precision(benchmark)));
    table_add(grid, COLOUR_NONE, "%s", benchmark->summary);
  }
}

static void add_suite(table *grid, const char *path, const registry *known) {
  failure cause = {0};
  suite_set *set = suites_load(&(suite_request){.paths = {&path, 1}}, known, &cause);
  table_add(grid, COLOUR_BOLD, "%s", suite_stem(path, &grid->pool));
  if (set)
    table_add(grid, COLOUR_NONE, "%zu case%s", suites_count(set), suites_count(set) > 1 ? "s" : "");
  else
    table_add(grid, COLOUR_YELLOW, "unusable");
  const char *about = set ? suites_description(set) : cause.message;
  table_add(grid, COLOUR_NONE, "%.*s", (int)strcspn(about, "\n"), about);
  suites_free(set);
}

static void add_suites(table *grid, const registry *known) {
  const char *folder = NULL;
  string_list paths = installed_suites(&folder, &grid->pool);
  fprintf(stderr, "%s in %s\n", paths.count ? "Suites" : "There are no suites", folder);
  for (size_t at = 0; at < paths.count; at++)
    add_suite(grid, paths.items[at], known);
}

static exit_code list(const invocation *call, failure *error) {
  (void)error;
  table grid = {.alignment = "lll"};
  (option_value(call, &suites_option) ? add_suites : add_benchmarks)(&grid, call->known);
  table_print(&grid, stdout, "");
  return EXIT_FINE;
}

const command list_command = {"list",
                              "",
                              0,
                              0,
                              "List the benchmarks, or the installed suites",
                              OPTIONS(&suites_option, &plugin_option, &help_option),
                              list};
