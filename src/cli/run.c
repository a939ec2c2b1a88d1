/* runner SUITE.yaml...: runs suites. */
#include "cli/commands.h"

static exit_code run(const invocation *call, failure *error) {
  (void)call;
  fail(error, "running is not built yet");
  return EXIT_BAD_INPUT;
}

const command run_command = {
    "run", "SUITE.yaml...", 1, UNLIMITED, "Run the suites and write one CSV", OPTIONS(&help_option),
    run};
