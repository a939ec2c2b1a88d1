/* runner init FILE.cl: prints a suite for a kernel, from its signature. */
#include "init/init.h"
#include "base/interruption.h"
#include "cli/commands.h"
#include "cli/result_files.h"
#include "cli/run_options.h"

#include <stdio.h>

static const option entry_option = {"entry", 0, "NAME", "The kernel, if the file has several"};
static const option define_option = {"define", 'D', "NAME[=VALUE]",
                                     "Define a macro for the source; repeatable"};
static const option build_option = {"build-options", 0, "TEXT",
                                    "Options for the compiler, such as -I DIR; repeatable"};
static const option suite_option = {"output", 'o', "FILE",
                                    "The suite to write (default: standard output)"};

static exit_code init(const invocation *call, failure *error) {
  const char *path = option_value(call, &suite_option), *entry = option_value(call, &entry_option);
  path = path ? path : "-";
  text build_options = {0}, suite = {0};
  string_list given = option_values(call, &build_option);
  for (size_t at = 0; at < given.count; at++) {
    text_separate(&build_options, " ");
    text_add(&build_options, given.items[at]);
  }
  init_request request = {call->operands.items[0], entry ? entry : "", text_string(&build_options),
                          option_values(call, &define_option),
                          strcmp(path, "-") == 0 ? NULL : path};
  arena pool = {0};
  exit_code code = check_output(call, path, NULL, error);
  if (code == EXIT_FINE)
    code = init_suite(&request, run_options_of(call, &pool), call->known, &suite, error);
  if (code == EXIT_FINE)
    code = save_output(call, path, &suite, NULL, error);
  text_free(&suite);
  text_free(&build_options);
  arena_free(&pool);
  fflush(stdout);
  interruption_pass_on();
  return code;
}

const command init_command = {"init",
                              "FILE.cl",
                              1,
                              1,
                              "Print a suite for a kernel, from its signature",
                              OPTIONS(&entry_option, &define_option, &build_option, &suite_option,
                                      &force_option, &device_option, &library_option, &on_option,
                                      &remote_binary_option, &help_option),
                              init};
