/* runner trend: finds steps and drifts over many runs, and can fail while a slowdown stands. */
#include "analysis/devices.h"
#include "analysis/trend/print.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/result_files.h"
#include "cli/threshold.h"

static const option fail_option = {"fail-on-regression", 0, NULL,
                                   "Exit with 1 while a case is slower or broken, or with 5 if "
                                   "there are too few runs"};

static exit_code conclude(const findings *found, bool is_gate, failure *error) {
  size_t regressions = 0;
  for (size_t at = 0; at < found->count; at++)
    regressions += finding_is_regression(&found->items[at]);
  if (is_gate && regressions) {
    fail(error, "%zu %s still slower or broken", regressions,
         regressions == 1 ? "case is" : "cases are");
    return EXIT_CASE_FAILED;
  }
  if (found->judged)
    return EXIT_FINE;
  fprintf(stderr,
          "runner: too few runs: a trend needs a case that was measured in %d. To compare two, "
          "use runner diff\n",
          LEAST_RUNS);
  return is_gate ? EXIT_TOO_UNCLEAR : EXIT_FINE;
}

static exit_code run_trend(const invocation *call, failure *error) {
  output_format format = FORMAT_TABLE;
  double threshold = 0;
  bool is_valid = option_format(call, &format, error) && option_threshold(call, &threshold, error);
  results *files = is_valid ? read_operands(call, error) : NULL;
  if (!files)
    return EXIT_BAD_INPUT;
  ignore_file_size_signal();
  add_device_models(files, call->operands.count);
  arena pool = {0};
  findings found;
  exit_code code = EXIT_BAD_INPUT;
  if (find_trends(&found, files, call->operands.count, threshold, &pool, error)) {
    if (format == FORMAT_CSV)
      trend_print_csv(&found, stdout);
    else
      trend_print(&found,
                  (text_style){stdout, stream_is_terminal(stdout), format == FORMAT_MARKDOWN});
    code = conclude(&found, option_value(call, &fail_option) != NULL, error);
  }
  arena_free(&pool);
  free_results(files, call->operands.count);
  return code;
}

const command trend_command = {
    "trend",
    "FILE.csv...",
    1,
    UNLIMITED,
    "Find steps and drifts over many runs",
    OPTIONS(&threshold_option, &format_option, &fail_option, &help_option),
    run_trend};
