/* runner check SUITE.yaml...: validates suites and lists their cases. */
#include "base/elements.h"
#include "base/keys.h"
#include "cli/commands.h"
#include "cli/suite_files.h"

#include <stdio.h>

static void add_case(text *line, const bench_case *item) {
  const cls_benchmark *benchmark = item->benchmark;
  text_format(line, "%s %s %s", benchmark->name, item->variant, precision_name(item->precision));
  if (benchmark->size_kind != CLS_SIZE_NONE)
    text_add(line, " ");
  case_add_size(line, item);
  if (keys_count(benchmark->params))
    text_add(line, " ");
  case_add_params(line, item);
  text_format(line, " %s %s %s", mode_names[item->memory], scope_names[item->settings.scope],
              cache_names[item->settings.cache]);
  if (item->pinned_knobs) {
    text_add(line, " [");
    keys_add_pairs(line, benchmark->knobs, item->knobs, item->pinned_knobs);
    text_add(line, "]");
  }
  if (item->settings.label[0]) {
    text_add(line, " ");
    text_add_json(line, item->settings.label);
  }
  if (item->skip_reason[0]) {
    text_add(line, " # skipped: ");
    text_add_printable(line, item->skip_reason);
  }
}

static exit_code check(const invocation *call, failure *error) {
  suite_set *set = load_suites(call, NULL, error);
  if (!set)
    return EXIT_BAD_INPUT;
  size_t count = suites_count(set), skipped = 0;
  text line = {0};
  for (size_t at = 0; at < count; at++) {
    bench_case item;
    suites_case(set, at, &item);
    skipped += item.skip_reason[0] != '\0';
    text_clear(&line);
    add_case(&line, &item);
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
