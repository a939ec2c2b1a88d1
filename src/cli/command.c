/* Reads a command's options and operands. */
#include "cli/command.h"

#include "suite/keys.h"

#include <getopt.h>
#include <stdlib.h>

const option help_option = {"help", 'h', NULL, "Show this help"};
const option force_option = {"force", 0, NULL, "Replace output files that exist"};
const option set_option = {"set", 0, "KEY=VALUE",
                           "Override a key in every entry: 'memory=[copy,uma]', params.k=5"};
const option filter_option = {"filter", 0, "KEY=VALUE",
                              "Keep the cases whose column matches; commas separate alternatives"};
const option device_option = {"device", 0, "SEL",
                              "gpu, cpu, all, an index or part of a name (default: the first GPU)"};
const option library_option = {"opencl-library", 0, "FILE", "The OpenCL library to load"};

const option format_option = {"format", 0, "FORMAT", "table (the default), csv or markdown"};
const option plugin_option = {"plugin", 0, "FILE.so", "Load more benchmarks or variants"};

enum { FIRST_LONG = 256 }; /* getopt's code for option 0: past every letter */

static size_t count_options(const command *chosen) {
  size_t count = 0;
  while (chosen->options[count])
    count++;
  return count;
}

static size_t option_for_code(const command *chosen, int code) {
  size_t at = 0;
  while (chosen->options[at] && code != FIRST_LONG + (int)at &&
         (!code || code != chosen->options[at]->letter))
    at++;
  return at;
}

static bool is_entry_key(const char *name) {
  for (entry_key key = 0; key < KEY_COUNT; key++)
    if (strcmp(name, entry_keys[key].key.name) == 0)
      return true;
  return strcmp(name, key_column_name(KEY_SIZES)) == 0;
}

static void refuse_option(const command *chosen, const char *typed, arena *pool, failure *error) {
  const option *meant = chosen->options[option_for_code(chosen, optopt)];
  if (meant && meant->value) {
    fail(error, "--%s needs a value: %s", meant->name, meant->value);
  } else if (meant) {
    fail(error, "--%s takes no value", meant->name);
  } else {
    const char **names = arena_allocate(pool, count_options(chosen) + 1, sizeof *names);
    for (size_t at = 0; chosen->options[at]; at++)
      names[at] = chosen->options[at]->name;
    char *name = arena_copy(pool, optopt ? (char[]){(char)optopt, 0} : typed + strspn(typed, "-"));
    name[strcspn(name, "=")] = '\0';
    text message = {0};
    if (command_takes(chosen, &set_option) && is_entry_key(name))
      text_format(&message, "%s is a key of suites, not an option; write --set %s=VALUE", name,
                  name);
    else
      names_add_unknown(&message, "option", name, names);
    fail(error, "%s", text_string(&message));
    text_free(&message);
  }
}

bool invocation_parse(invocation *call, const command *chosen, int count, char **arguments,
                      failure *error) {
  size_t option_count = count_options(chosen);
  *call = (invocation){chosen, .values = heap_allocate(option_count, sizeof *call->values)};
  arena pool = {0};
  struct option *longs = arena_allocate(&pool, option_count + 1, sizeof *longs);
  text letters = {0};
  text_add(&letters, "-"); /* operands come back in place, whatever POSIXLY_CORRECT says */
  for (size_t at = 0; at < option_count; at++) {
    const option *each = chosen->options[at];
    longs[at] = (struct option){each->name, each->value ? required_argument : no_argument, NULL,
                                FIRST_LONG + (int)at};
    if (each->letter)
      text_format(&letters, "%c%s", each->letter, each->value ? ":" : "");
  }
  opterr = 0;
  count++; /* getopt passes over the first item */
  arguments--;
  for (int code = 0;
       !error->failed && (code = getopt_long(count, arguments, letters.bytes, longs, NULL)) >= 0;) {
    if (code == '?') {
      refuse_option(chosen, arguments[optind - 1], &pool, error);
    } else {
      string_list *list =
          code == 1 ? &call->operands : &call->values[option_for_code(chosen, code)];
      *APPEND(list->items, list->count) = optarg ? optarg : "";
    }
  }
  for (int at = optind; at < count; at++)
    *APPEND(call->operands.items, call->operands.count) = arguments[at];
  text_free(&letters);
  arena_free(&pool);
  return !error->failed;
}

void invocation_free(invocation *call) {
  for (size_t at = 0; call->chosen->options[at]; at++)
    free(call->values[at].items);
  free(call->values);
  free(call->operands.items);
}

static size_t position_of(const command *chosen, const option *which) {
  size_t at = 0;
  while (chosen->options[at] && chosen->options[at] != which)
    at++;
  return at;
}

bool command_takes(const command *chosen, const option *which) {
  return chosen->options[position_of(chosen, which)] != NULL;
}

string_list option_values(const invocation *call, const option *which) {
  return command_takes(call->chosen, which) ? call->values[position_of(call->chosen, which)]
                                            : (string_list){0};
}

const char *option_value(const invocation *call, const option *which) {
  string_list values = option_values(call, which);
  return values.count ? values.items[values.count - 1] : NULL;
}

bool option_word(const invocation *call, const option *which, const char *const *words,
                 int *position, failure *error) {
  const char *string = option_value(call, which);
  if (!string || (*position = names_find(words, string)) >= 0)
    return true;
  text message = {0};
  names_add_unknown(&message, "value", string, words);
  fail(error, "--%s: %s", which->name, text_string(&message));
  text_free(&message);
  return false;
}

bool option_format(const invocation *call, output_format *format, failure *error) {
  int chosen = FORMAT_TABLE;
  bool is_known =
      option_word(call, &format_option, CLS_WORDS("table", "csv", "markdown"), &chosen, error);
  *format = (output_format)chosen;
  return is_known;
}
