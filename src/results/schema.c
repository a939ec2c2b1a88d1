/* Describes a row from the list of columns. */
#include "results/schema.h"

#include "base/elements.h"
#include "base/json.h"
#include "base/modes.h"
#include "results/row.h"

#define AS_STRING(number) QUOTED(number)
#define QUOTED(number) #number

static const char *const *words_of(column which) {
  static const char *const formats[] = {AS_STRING(RESULTS_FORMAT), NULL};
  switch (which) {
  case COLUMN_PRECISION:
    return precision_names;
  case COLUMN_MEMORY:
    return mode_names;
  case COLUMN_STATUS:
    return status_names;
  case COLUMN_FORMAT:
    return formats;
  default:
    return NULL;
  }
}

static void add_column(json *out, column which) {
  json_object(out, columns[which].name);
  json_string(out, "description", columns[which].help);
  json_string(out, "type", "string");
  if (words_of(which))
    json_strings(out, "enum", words_of(which));
  else if (columns[which].kind == CELL_INTEGER)
    json_string(out, "pattern", "^[0-9]*$");
  else if (columns[which].kind == CELL_NUMBER)
    json_string(out, "pattern", "^(-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]+)?)?$");
  json_end(out, 1);
}

static void add_rule_on(json *out, const char *clause, column which, const char *rule) {
  json_object(out, clause);
  json_object(out, "properties");
  json_raw(out, columns[which].name, rule);
}

/* Only ok and unverified rows carry figures of speed, and every other row says why. */
static void add_status_rule(json *out) {
  add_rule_on(out, "if", COLUMN_STATUS, "{\"not\": {\"enum\": [\"ok\", \"unverified\"]}}");
  json_end(out, 2);
  add_rule_on(out, "then", COLUMN_REASON, "{\"minLength\": 1}");
  for (column which = 0; which < COLUMN_COUNT; which++)
    if (columns[which].flags & IS_SPEED)
      json_raw(out, columns[which].name, "{\"const\": \"\"}");
  json_end(out, 2);
}

void results_add_schema(text *target) {
  json out = {.target = target};
  json_begin_schema(&out, "One row of clsuite's results");
  json_string(&out, "description",
              "A CSV row as an object of strings, by column name. An unknown figure is empty.");
  json_string(&out, "type", "object");
  json_object(&out, "properties");
  for (column which = 0; which < COLUMN_COUNT; which++)
    add_column(&out, which);
  json_end(&out, 1);
  json_array(&out, "required");
  for (column which = 0; which < COLUMN_COUNT; which++)
    json_string(&out, NULL, columns[which].name);
  json_end(&out, 1);
  add_status_rule(&out);
  json_end(&out, 1);
}
