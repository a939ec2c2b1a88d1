/* runner list: the benchmarks. */
#include "base/table.h"
#include "cli/commands.h"

static exit_code list(const invocation *call, failure *error) {
  (void)error;
  table grid = {.alignment = "lll"};
  for (size_t at = 0; at < call->known->count; at++) {
    const cls_benchmark *benchmark = &call->known->benchmarks[at];
    table_add(&grid, COLOUR_BOLD, "%s", benchmark->name);
    table_add(&grid, COLOUR_NONE, "%s",
              benchmark_unit(benchmark, benchmark_default_precision(benchmark)));
    table_add(&grid, COLOUR_NONE, "%s", benchmark->summary);
  }
  table_print(&grid, stdout, "");
  return EXIT_FINE;
}

const command list_command = {
    "list", "", 0, 0, "List the benchmarks", OPTIONS(&plugin_option, &help_option), list};
