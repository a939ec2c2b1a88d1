/* Picks the command, and prints help and errors. */
#include "base/table.h"
#include "benchmarks/list.h"
#include "cli/commands.h"
#include "config.h"
#include "plugin/shared.h"
#include "process/subprocess.h"
#include "worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#define COMMAND_ADDRESS(name) &name##_command,
#define COMMAND_NAME(name) #name,
static const command *const commands[] = {EACH_COMMAND(COMMAND_ADDRESS)};
static const char *const command_names[] = {EACH_COMMAND(COMMAND_NAME) NULL};

static void print_help(FILE *stream, const command *chosen) {
  table grid = {.alignment = "ll"};
  if (chosen == &run_command) {
    fputs("Runs OpenCL benchmark suites written in YAML, and verifies every result.\n\n", stream);
    for (size_t at = 0; at < CLS_LENGTH(commands); at++) {
      const command *each = commands[at];
      table_add(&grid, COLOUR_NONE, "runner %s %s", each == chosen ? "[run]" : each->name,
                each->operands);
      table_add(&grid, COLOUR_NONE, "%s", each->summary);
    }
    table_add(&grid, COLOUR_NONE, "runner COMMAND --help, runner --version");
    fputs("Usage:\n", stream);
    table_print(&grid, stream, "  ");
    fputs("\nOptions of a run:\n", stream);
  } else {
    fprintf(stream, "Usage: runner %s %s\n\n%s.\n\nOptions:\n", chosen->name, chosen->operands,
            chosen->summary);
  }
  for (const option *const *each = chosen->options; *each; each++) {
    char letter[] = {'-', (*each)->letter, ',', '\0'};
    table_add(&grid, COLOUR_NONE, "%3s --%s %s", (*each)->letter ? letter : "", (*each)->name,
              (*each)->value ? (*each)->value : "");
    table_add(&grid, COLOUR_NONE, "%s", (*each)->help);
  }
  table_print(&grid, stream, "  ");
  fputs("\nExit codes: 0 fine, 1 a case failed, 2 wrong input, 3 no device or all skipped,\n"
        "4 results not written, 5 a gate found most rows unclear.\n",
        stream);
}

/* Tells where a benchmark's name or a file of results, given in place of a suite, belongs. */
static void redirect_operand(const invocation *call, failure *error) {
  const char *word = call->operands.items[0], *ending = strrchr(word, '.');
  failure better = {0};
  if (ending && strcasecmp(ending, ".csv") == 0 && strncmp(error->message, word, strlen(word)) == 0)
    fail(&better, "%.200s is no suite; results go to runner diff or runner report", word);
  else if (registry_find(call->known, word) && strstr(error->message, "cannot read the suite"))
    fail(&better, "%s is a benchmark, not a suite; runner describe %s gives an entry for one", word,
         word);
  if (better.failed)
    *error = better;
}

/* Registers the built-ins and, for a command that takes --plugin, the plugin folder and those. */
static bool load_benchmarks(const invocation *call, registry *known, failure *error) {
  if (!registry_add(known, &builtin_benchmarks, error) ||
      !command_takes(call->chosen, &plugin_option))
    return !error->failed;
  registry_load_folder(known);
  string_list named = option_values(call, &plugin_option);
  for (size_t at = 0; at < named.count && !error->failed; at++)
    registry_load(known, named.items[at], error);
  registry_defer_reserved(known);
  return !error->failed;
}

static exit_code run_chosen(invocation *call, failure *error) {
  const command *chosen = call->chosen;
  if (option_value(call, &help_option)) {
    print_help(stdout, chosen);
    return EXIT_FINE;
  }
  if (call->operands.count < chosen->least_operands ||
      call->operands.count > chosen->most_operands) {
    fail(error, "too %s arguments; usage: runner %s %s",
         call->operands.count < chosen->least_operands ? "few" : "many", chosen->name,
         chosen->operands);
    return EXIT_BAD_INPUT;
  }
  registry known = {0};
  call->known = &known;
  exit_code code = EXIT_BAD_INPUT;
  if (load_benchmarks(call, &known, error))
    code = chosen->run(call, error);
  if (chosen == &run_command && code == EXIT_BAD_INPUT && error->failed)
    redirect_operand(call, error);
  call->known = NULL;
  registry_free(&known);
  return code;
}

/* A bare word that names no file was probably meant as a command. */
static void suggest_command(const char *word, text *message) {
  if (word[0] != '-' && !strpbrk(word, "./") && access(word, F_OK) != 0 &&
      strstr(text_string(message), "cannot read the suite")) {
    text_add(message, "; runner list --suites shows those installed\nrunner: or else: ");
    text hint = {0};
    names_add_unknown(&hint, "command", word, command_names);
    text_add_printable(message, text_string(&hint));
    text_free(&hint);
  }
}

/* A closed stream's number would go to the next file opened, and with it all that is printed.
   These are read-only, so that writing still fails. */
static void occupy_closed_streams(void) {
  int descriptor = 0;
  while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO) {
  }
  if (descriptor >= 0)
    close(descriptor);
}

int main(int count, char **arguments) {
  occupy_closed_streams();
  if (count < 2) {
    print_help(stderr, &run_command);
    return EXIT_BAD_INPUT;
  }
  if (strcmp(arguments[1], WORKER_ARGUMENT) == 0)
    return (int)worker_main(&builtin_benchmarks);
  if (strcmp(arguments[1], "--version") == 0) {
    puts("runner (" PACKAGE_NAME ") " PACKAGE_VERSION);
    return EXIT_FINE;
  }
  int named = names_find(command_names, arguments[1]);
  const command *chosen = named < 0 ? &run_command : commands[named];
  if (strcmp(arguments[1], serve_command.name) == 0)
    chosen = &serve_command;
  int skipped = named < 0 && chosen == &run_command ? 1 : 2;
  failure error = {0};
  invocation call;
  exit_code code = EXIT_BAD_INPUT;
  if (invocation_parse(&call, chosen, count - skipped, arguments + skipped, &error))
    code = run_chosen(&call, &error);
  invocation_free(&call);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    fail(&error, "cannot write to standard output: %s", strerror(errno));
    code = EXIT_NOT_WRITTEN;
  }
  if (error.failed) {
    text message = {0};
    for (char *line = strtok(error.message, "\n"); line; line = strtok(NULL, "\n")) {
      text_separate(&message, "\n  ");
      text_add_printable(&message, line);
    }
    if (skipped == 1 && code == EXIT_BAD_INPUT)
      suggest_command(arguments[1], &message);
    fprintf(stderr, "runner: %s\n", text_string(&message));
    text_free(&message);
  }
  return (int)code;
}
