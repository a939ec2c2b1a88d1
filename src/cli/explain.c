/* Prints a table of launches, and the build log, on standard error. */
#include "cli/explain.h"

#include "analysis/figures.h"
#include "base/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define INDENT "    "

static void add_extents(table *grid, const uint64_t *extents, size_t dimensions) {
  text cell = {0};
  for (size_t axis = 0; extents[0] && axis < dimensions; axis++)
    text_format(&cell, "%s%" PRIu64, axis ? "x" : "", extents[axis]);
  table_add(grid, COLOUR_NONE, "%s", dimensions && !extents[0] ? "auto" : text_string(&cell));
  text_free(&cell);
}

static void add_whole_number(table *grid, double number, const char *unit) {
  if (isnan(number))
    table_add(grid, COLOUR_NONE, "-");
  else
    table_add(grid, COLOUR_NONE, "%.0f%s", number, unit);
}

static void print_launches(const explanation *shown) {
  const explained_launch *end = shown->launches + shown->count;
  double total = 0;
  for (const explained_launch *each = shown->launches; each < end; each++)
    total += each->seconds;
  table grid = {.alignment = "lrrrrrrrrr"};
  table_add_titles(&grid, CLS_WORDS("launch", "times", "ms each", "share", "global", "local",
                                    "private mem", "local mem", "group limit", "multiple"));
  for (const explained_launch *each = shown->launches; each < end; each++) {
    table_add(&grid, COLOUR_NONE, "%s", each->entry[0] ? each->entry : "(copy)");
    table_add(&grid, COLOUR_NONE, "%zu", each->count);
    table_add(&grid, COLOUR_NONE, "%s",
              isnan(each->seconds) ? "-" : FIGURE(1e3 * each->seconds / (double)each->count));
    add_whole_number(&grid, 100 * each->seconds / total, "%");
    add_extents(&grid, each->global, each->dimensions);
    add_extents(&grid, each->group, each->dimensions);
    add_whole_number(&grid, each->private_bytes, " B");
    add_whole_number(&grid, each->local_bytes, " B");
    add_whole_number(&grid, each->group_limit, "");
    add_whole_number(&grid, each->preferred_multiple, "");
  }
  table_print(&grid, stderr, INDENT);
  if (shown->omitted)
    fprintf(stderr, INDENT "and %zu more launches, which the shares leave out\n", shown->omitted);
}

/* Prints each line that is not empty. */
static void print_lines(const char *opening, const char *lines) {
  text plain = {0}, printable = {0};
  while (*(lines += strspn(lines, "\r\n"))) {
    size_t length = strcspn(lines, "\r\n");
    text_add_bytes(&plain, lines, length);
    text_add_printable(&printable, text_string(&plain));
    fprintf(stderr, INDENT "%s%s\n", opening, text_string(&printable));
    text_clear(&plain);
    text_clear(&printable);
    lines += length;
  }
  text_free(&plain);
  text_free(&printable);
}

void explanation_print(const explanation *shown, text *last_log) {
  if (shown->is_library_call)
    fputs(INDENT "a library queues these kernels, so their launches cannot be seen\n", stderr);
  if (shown->count)
    print_launches(shown);
  if (shown->timing_error.failed)
    print_lines("timing the launches failed: ", shown->timing_error.message);
  const char *log = text_string(&shown->build_log);
  if (!log[strspn(log, " \t\r\n")]) {
    fputs(shown->count ? INDENT "build log: empty\n" : "", stderr);
  } else if (strcmp(log, text_string(last_log)) == 0) {
    fputs(INDENT "build log: the same as the last one shown\n", stderr);
  } else {
    fputs(INDENT "build log:\n", stderr);
    print_lines("  ", log);
    text_clear(last_log);
    text_add(last_log, log);
  }
}
