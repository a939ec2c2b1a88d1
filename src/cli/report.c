/* runner report: draws results as one HTML page. */
#include "analysis/report/report.h"
#include "analysis/devices.h"
#include "cli/commands.h"
#include "cli/result_files.h"
#include "results/csv_table.h"

static const option output_option = {"output", 'o', "FILE",
                                     "The page; - is standard output (default: report.html)"};

/* A file of samples adds to `traces`, and leaves `file` with no rows. */
static bool read_input(const char *path, results *file, trace_list *traces, failure *error) {
  text contents = {0};
  bool is_good = csv_load(path, &contents, error) &&
                 (holds_samples(&contents) ? traces_parse(traces, path, &contents, error)
                                           : results_parse(file, path, &contents, error));
  text_free(&contents);
  return is_good;
}

static exit_code report(const invocation *call, failure *error) {
  size_t count = call->operands.count, read = 0;
  results *files = heap_allocate(count, sizeof *files);
  trace_list traces = {0};
  while (read < count && read_input(call->operands.items[read], &files[read], &traces, error))
    read++;
  exit_code code = EXIT_BAD_INPUT;
  if (read == count) {
    text page = {0};
    add_device_models(files, count);
    report_add_page(&page, &(report_input){files, count, &traces, call->known});
    const char *path = option_value(call, &output_option);
    code = save_output(call, path ? path : "report.html", &page, report_opening, error);
    text_free(&page);
  }
  traces_free(&traces);
  free_results(files, count);
  return code;
}

const command report_command = {"report",
                                "FILE.csv... -o OUT.html",
                                1,
                                UNLIMITED,
                                "Draw results and samples as one HTML page",
                                OPTIONS(&output_option, &force_option, &help_option),
                                report};
