/* What a command is, and the reading of its arguments. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/exit_code.h"
#include "base/failure.h"
#include "base/names.h"
#include "plugin/registry.h"

typedef struct {
  const char *name;
  char letter;       /* or 0 */
  const char *value; /* its name in help; NULL for a flag */
  const char *help;
} option;

typedef struct command command;

typedef struct {
  const command *chosen;
  string_list operands;
  string_list *values; /* for each of the command's options, in order; "" for a flag */
  const registry *known;
} invocation;

struct command {
  const char *name;
  const char *operands; /* as in help: "SUITE.yaml..." */
  size_t least_operands, most_operands;
  const char *summary;
  const option *const *options; /* ends with NULL */
  /* An error left in `error` is printed for it. */
  exit_code (*run)(const invocation *call, failure *error);
};

#define OPTIONS(...) ((const option *const[]){__VA_ARGS__, NULL})
#define UNLIMITED SIZE_MAX

/* Options that several commands take. */
extern const option help_option, force_option, set_option, filter_option, device_option,
    library_option, plugin_option, format_option;

bool command_takes(const command *chosen, const option *which);

/* `arguments` start after the command's name. */
bool invocation_parse(invocation *call, const command *chosen, int count, char **arguments,
                      failure *error);
void invocation_free(invocation *call);

/* Every value given, in order; none for an option that the command does not take. */
string_list option_values(const invocation *call, const option *which);

/* The last value given, or NULL. */
const char *option_value(const invocation *call, const option *which);

/* Sets `position` to that of the option's value among the words, if the option is given. */
bool option_word(const invocation *call, const option *which, const char *const *words,
                 int *position, failure *error);

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_MARKDOWN } output_format;

bool option_format(const invocation *call, output_format *format, failure *error);

#endif
