/* runner export SUITE.yaml -o FOLDER: writes one case as a C program for a driver's vendor. */
#include "export/export.h"
#include "base/interruption.h"
#include "cli/commands.h"
#include "cli/run_options.h"
#include "export/choice.h"

#include <stdio.h>

static const option folder_option = {"output", 'o', "DIR", "The folder to write"};

static exit_code export(const invocation *call, failure *error) {
  destination folder = {option_value(call, &folder_option),
                        .may_replace = option_value(call, &force_option) != NULL};
  arena pool = {0};
  run_options options = run_options_of(call, &pool);
  schedule work = {0};
  text findings = {0};
  exit_code code = EXIT_BAD_INPUT;
  if (!folder.path || !folder.path[0] || strcmp(folder.path, "-") == 0) {
    fail(error, "export needs the folder to write: -o FOLDER");
  } else if (schedule_read(&work, &options, call->known, error)) {
    interruptions_catch();
    code = schedule_assign(&work, error);
  }
  if (code == EXIT_FINE)
    code = schedule_has_one_task(&work, error) ? destination_open(&folder, error) : EXIT_BAD_INPUT;
  if (code == EXIT_FINE)
    code = export_task(&work, &folder, &findings, error);
  if (code == EXIT_FINE) {
    text_add(&findings, "Wrote ");
    text_add_printable(&findings, folder.path);
    printf("%s. There, run: make && ./repro\n", text_string(&findings));
  }
  schedule_free(&work); /* first, so that no worker is still writing */
  destination_close(&folder);
  text_free(&findings);
  arena_free(&pool);
  fflush(stdout);
  interruption_pass_on();
  return code;
}

const command export_command = {"export",
                                "SUITE.yaml...",
                                1,
                                UNLIMITED,
                                "Write one case as a C program for a driver's vendor",
                                OPTIONS(&folder_option, &force_option, &device_option, &set_option,
                                        &filter_option, &plugin_option, &library_option, &on_option,
                                        &remote_binary_option, &help_option),
                                export};
