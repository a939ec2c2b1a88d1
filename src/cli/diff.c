/* runner diff: compares results, and can fail on a regression. */
#include "analysis/devices.h"
#include "analysis/diff/print.h"
#include "base/files.h"
#include "base/table.h"
#include "cli/commands.h"
#include "cli/result_files.h"
#include "cli/threshold.h"

#include <stdlib.h>
#include <string.h>

static const option by_option = {"by", 0, "COLUMN",
                                 "Compare within one file: side, memory, variant, device..."};
static const option baseline_option = {
    "baseline", 0, "VALUE", "What --by compares with (default: copy, naive, or the first)"};
static const option fail_option = {
    "fail-on-regression", 0, NULL,
    "Exit with 1 on a regression, or with 5 if most rows are unclear"};
static const option junit_option = {"junit", 0, "FILE", "Also write the verdicts as JUnit XML"};

typedef struct {
  double threshold;
  output_format format;
  column by;
} diff_request;

/* --by takes a Case column, or one that is marked IS_FACTOR. Without it, a file is split by
   side if it has several, and else by device. */
static bool read_by(const invocation *call, column *by, failure *error) {
  const char *names[COLUMN_COUNT + 1] = {0};
  column offered[COLUMN_COUNT];
  int count = 0, chosen = -1;
  FOR_EACH_COLUMN (each, columns_with(IS_CASE | IS_FACTOR)) {
    offered[count] = each;
    names[count++] = columns[each].name;
  }
  bool is_valid = option_word(call, &by_option, names, &chosen, error);
  *by = chosen < 0 ? COLUMN_DEVICE : offered[chosen];
  return is_valid;
}

static bool read_request(const invocation *call, diff_request *request, failure *error) {
  const char *junit = option_value(call, &junit_option);
  *request = (diff_request){0};
  if (call->operands.count > 1 &&
      (option_value(call, &by_option) || option_value(call, &baseline_option)))
    return fail(error, "--by and --baseline compare within one file; join several with merge");
  if (junit && strcmp(junit, "-") == 0)
    return fail(error, "--junit needs a file, since standard output holds the comparison");
  return option_threshold(call, &request->threshold, error) &&
         option_format(call, &request->format, error) && read_by(call, &request->by, error);
}

static exit_code present(const invocation *call, const comparison_list *list, output_format format,
                         arena *pool, failure *error) {
  gate result = gate_judge(list, pool);
  const char *junit = option_value(call, &junit_option);
  if (junit) {
    text xml = {0};
    diff_add_junit(&xml, list, &result);
    exit_code code = save_output(call, junit, &xml, junit_opening, error);
    text_free(&xml);
    if (code != EXIT_FINE)
      return code;
  }
  bool is_csv = format == FORMAT_CSV;
  FILE *stream = is_csv ? stderr : stdout;
  text_style style = {stream, stream_is_terminal(stream), format == FORMAT_MARKDOWN};
  for (size_t at = 0; at < list->count; at++)
    diff_print(&list->items[at], style, !is_csv);
  if (is_csv)
    diff_print_csv(list, stdout);
  if (!option_value(call, &fail_option) || result.outcome == GATE_PASSED)
    return EXIT_FINE;
  fail(error, "%s", result.reason);
  return result.outcome == GATE_FAILED ? EXIT_CASE_FAILED : EXIT_TOO_UNCLEAR;
}

static exit_code diff(const invocation *call, failure *error) {
  diff_request request;
  results *files = read_request(call, &request, error) ? read_operands(call, error) : NULL;
  if (!files)
    return EXIT_BAD_INPUT;
  size_t count = call->operands.count;
  ignore_file_size_signal();
  add_device_models(files, count);
  arena pool = {0};
  comparison_list *list = arena_allocate(&pool, 1, sizeof *list);
  exit_code code = EXIT_BAD_INPUT;
  if (count == 1 && !option_value(call, &by_option) &&
      varying_columns(rows_of_files(files, 1, &pool), ONLY(SIDE)))
    request.by = COLUMN_SIDE;
  if (count > 1 ? sides_of_files(list, files, count, &pool, error)
                : sides_by_column(list, files, request.by, option_value(call, &baseline_option),
                                  &pool, error)) {
    for (size_t at = 0; at < list->count; at++)
      compare(&list->items[at], request.threshold, &pool);
    code = present(call, list, request.format, &pool, error);
  }
  arena_free(&pool);
  free_results(files, count);
  return code;
}

const command diff_command = {"diff",
                              "BASE.csv [OTHER.csv...]",
                              1,
                              UNLIMITED,
                              "Compare results, between files or within one",
                              OPTIONS(&threshold_option, &format_option, &by_option,
                                      &baseline_option, &fail_option, &junit_option, &force_option,
                                      &help_option),
                              diff};
