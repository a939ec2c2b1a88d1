/* runner check SUITE.yaml...: validates suites and lists their cases. */
#include "cli/commands.h"
#include "cli/suite_files.h"

#include <stdio.h>

static exit_code check(const invocation *call, failure *error) {
  suite_set *set = load_suites(call, error);
  if (!set)
    return EXIT_BAD_INPUT;
  size_t count = suites_count(set), skipped = 0;
  text line = {0};
  for (size_t at = 0; at < count; at++) {
    bench_case item;
    suites_case(set, at, &item);
    skipped += item.skip_reason[0] != '\0';
    text_clear(&line);
    case_add_line(&line, &item);
    puts(text_string(&line));
  }
  fflush(stdout);
  fprintf(stderr, "%zu %s", count, count == 1 ? "case" : "cases");
  if (skipped)
    fprintf(stderr, ", %zu of them skipped", skipped);
  fputc('\n', stderr);
  text_free(&line);
  suites_free(set);
  return EXIT_FINE;
}

const command check_command = {"check",
                               "SUITE.yaml...",
                               1,
                               UNLIMITED,
                               "Validate the suites and list their cases; needs no device",
                               OPTIONS(&set_option, &filter_option, &plugin_option, &help_option),
                               check};
