/* runner summary: prints the tables that end a run, from stored results. */
#include "analysis/summary/summary.h"
#include "analysis/devices.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/result_files.h"

static exit_code summary(const invocation *call, failure *error) {
  output_format format = FORMAT_TABLE;
  results *files = option_format(call, &format, error) ? read_operands(call, error) : NULL;
  if (!files)
    return EXIT_BAD_INPUT;
  ignore_file_size_signal();
  add_device_models(files, call->operands.count);
  arena pool = {0};
  row_list rows = rows_with_device_names(files, call->operands.count, &pool);
  if (format == FORMAT_CSV)
    summary_print_csv(rows, stdout);
  else if (!summary_print(
               rows, (text_style){stdout, stream_is_terminal(stdout), format == FORMAT_MARKDOWN}))
    fputs("runner: no case was measured end to end in two memory modes, so there is no winner\n",
          stderr);
  arena_free(&pool);
  free_results(files, call->operands.count);
  return EXIT_FINE;
}

const command summary_command = {
    "summary",
    "FILE.csv...",
    1,
    UNLIMITED,
    "Say which memory mode to use, and give models' totals and the peaks",
    OPTIONS(&format_option, &help_option),
    summary};
