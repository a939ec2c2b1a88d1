/* runner schema suite|results: prints a JSON Schema. */
#include "results/schema.h"

#include "cli/commands.h"
#include "suite/suite.h"

#include <stdio.h>

static exit_code schema(const invocation *call, failure *error) {
  static const char *const names[] = {"suite", "results", NULL};
  int chosen = names_find(names, call->operands.items[0]);
  text output = {0};
  if (chosen < 0) {
    names_add_unknown(&output, "schema", call->operands.items[0], names);
    fail(error, "%s", text_string(&output));
  } else {
    if (chosen == 0)
      suite_add_schema(&output, call->known);
    else
      results_add_schema(&output);
    fputs(text_string(&output), stdout);
  }
  text_free(&output);
  return chosen < 0 ? EXIT_BAD_INPUT : EXIT_FINE;
}

const command schema_command = {"schema",
                                "suite|results",
                                1,
                                1,
                                "Print the JSON Schema of suites or of result rows",
                                OPTIONS(&help_option),
                                schema};
