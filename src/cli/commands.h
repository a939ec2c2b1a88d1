/* The commands, in the order of the help. Each has a file of its own. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/command.h"

/* clang-format off */
#define EACH_COMMAND(X) \
  X(run) \
  X(check) \
  X(devices) \
  X(init) \
  X(tune) \
  X(export) \
  X(list) \
  X(summary) \
  X(diff) \
  X(trend) \
  X(merge) \
  X(describe) \
  X(schema) \
  X(report) \
  /* the end */
/* clang-format on */

#define DECLARE_COMMAND(name) extern const command name##_command;
EACH_COMMAND(DECLARE_COMMAND)

/* Only --on calls it, so no help lists it. */
DECLARE_COMMAND(serve)

#endif
