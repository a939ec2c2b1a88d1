/* runner merge: joins the results of shards or devices. */
#include "analysis/merge.h"
#include "cli/commands.h"
#include "cli/result_files.h"
#include "results/csv_write.h"

#include <stdio.h>

static const option output_option = {"output", 'o', "FILE",
                                     "The joined CSV; - is standard output (the default)"};

static void summarise(const results *files, size_t count, size_t kept) {
  text summary = {0};
  size_t given = 0;
  for (size_t at = 0; at < count; at++) {
    given += files[at].count;
    if (files[at].has_added_columns) {
      text_add(&summary, "runner: left out the columns that were added to ");
      text_add_printable(&summary, files[at].path);
      text_add(&summary, "\n");
    }
  }
  text_format(&summary, "Merged %zu rows", kept);
  if (given > kept)
    text_format(&summary, ", leaving out %zu copies", given - kept);
  fprintf(stderr, "%s\n", text_string(&summary));
  text_free(&summary);
}

static exit_code merge(const invocation *call, failure *error) {
  results *files = read_operands(call, error);
  if (!files)
    return EXIT_BAD_INPUT;
  arena pool = {0};
  text csv = {0};
  row_list merged;
  exit_code code = EXIT_BAD_INPUT;
  if (merge_results(&merged, files, call->operands.count, &pool, error)) {
    csv_add_header(&csv);
    for (size_t at = 0; at < merged.count; at++)
      csv_add_row(&csv, merged.items[at]);
    const char *path = option_value(call, &output_option);
    code = save_output(call, path ? path : "-", &csv, NULL, error);
  }
  if (code == EXIT_FINE)
    summarise(files, call->operands.count, merged.count);
  text_free(&csv);
  arena_free(&pool);
  free_results(files, call->operands.count);
  return code;
}

const command merge_command = {"merge",
                               "FILE.csv... -o OUT.csv",
                               1,
                               UNLIMITED,
                               "Join the results of shards or devices",
                               OPTIONS(&output_option, &force_option, &help_option),
                               merge};
