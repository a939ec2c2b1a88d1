/* What the user asked of a run. */
#ifndef RUN_OPTIONS_H
#define RUN_OPTIONS_H

#include "suite/suite.h"

/* Strings are NULL where the option is not given. All must outlive the run. */
typedef struct {
  suite_request suites;
  string_list plugins, devices, targets, remote_binaries, sides, tags;
  const char *library, *shard;
  const char *output, *samples, *dump;
  bool resume, force, explain;
  void (*on_note)(const char *line); /* shows a line to the user, before any case has run */
} run_options;

#endif
