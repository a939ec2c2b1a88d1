/* Prints one aligned line a case. */
#include "cli/console.h"

#include "analysis/figures.h"
#include "analysis/peaks.h"
#include "analysis/winners.h"
#include "base/table.h"
#include "cli/brief.h"

#include <stdlib.h>

enum { WIDEST_COLUMN = 44, FIGURE_WIDTH = 8 };

/* Nobody reads longer closing tables, and their rows would make a long run's memory grow. */
enum { MOST_SUMMARISED = 2000 };

static const column_set always_shown = ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(MEMORY);

static column column_at(size_t place) {
  return place < CASE_COLUMNS ? (column)place : COLUMN_TUNING;
}

static bool has_usual_scope(const row *record) {
  bool stays_on_device = row_is_probe(record) && !cell_is(record, COLUMN_BENCHMARK, "transfer");
  return cell_is(record, COLUMN_SCOPE, "kernel") == stays_on_device;
}

console console_open(const schedule *work) {
  console screen = {.changed_params = changed_params(work->suites)};
  column_set varying = 0, implied = ONLY(SCOPE);
  row first = {{0}};
  for (size_t at = 0; at < work->count; at++) {
    arena pool = {0};
    row record;
    schedule_describe(work, at, &record, at ? &pool : &screen.pool);
    record = brief_row(screen.changed_params, &record, at ? &pool : &screen.pool);
    first = at ? first : record;
    implied = has_usual_scope(&record) ? implied : 0;
    if (work->hosts[0] != work->hosts[work->devices.count - 1])
      screen.host_width =
          (size_t)cls_max(screen.host_width, display_width(row_text(&record, COLUMN_HOST)));
    for (size_t place = 0; place <= CASE_COLUMNS; place++) {
      const char *cell = row_text(&record, column_at(place));
      screen.widths[place] = (size_t)cls_max(screen.widths[place], display_width(cell));
      if (strcmp(cell, row_text(&first, column_at(place))) != 0)
        varying |= COLUMN_BIT(column_at(place));
    }
    arena_free(&pool);
  }
  screen.sweeps_modes = (varying & ONLY(MEMORY)) || work->count < suites_count(work->suites);
  for (size_t place = 0; place <= CASE_COLUMNS; place++) {
    size_t *width = &screen.widths[place];
    if (*width && (((varying & ~implied) | always_shown) & COLUMN_BIT(column_at(place))))
      *width =
          (size_t)cls_max(cls_min(*width, WIDEST_COLUMN), strlen(columns[column_at(place)].name));
    else
      *width = 0;
  }
  return screen;
}

static void add_cell(text *line, const char *string, size_t width) {
  size_t start = line->length;
  text_add_printable(line, string);
  size_t used = display_width(text_string(line) + start);
  text_format(line, "%*s", (int)(width > used ? width - used : 0) + 2, "");
}

static void print_line(text *line, colour shade) {
  text shown = {0};
  text_add_coloured(&shown, stderr, shade, text_string(line));
  fprintf(stderr, "%s\n", text_string(&shown));
  text_free(&shown);
  text_free(line);
}

void console_show_device(const console *screen, const row *record) {
  text line = {0}, about = {0};
  if (record->cells[COLUMN_HOST])
    text_format(&about, "%s: ", record->cells[COLUMN_HOST]);
  text_format(&about, "%s (%s, driver %s)", row_text(record, COLUMN_DEVICE),
              row_text(record, COLUMN_PLATFORM), row_text(record, COLUMN_DRIVER));
  text_add_printable(&line, text_string(&about));
  text_free(&about);
  print_line(&line, COLOUR_BOLD);
  if (screen->host_width)
    add_cell(&line, columns[COLUMN_HOST].name, screen->host_width);
  for (size_t place = 0; place <= CASE_COLUMNS; place++)
    if (screen->widths[place])
      add_cell(&line, columns[column_at(place)].name, screen->widths[place]);
  text_format(&line, "%-8s %*s %-8s %*s", "status", FIGURE_WIDTH, "value", "", FIGURE_WIDTH,
              "total ms");
  print_line(&line, COLOUR_BOLD);
}

void console_note(const char *note) {
  text line = {0};
  text_add(&line, "runner: ");
  text_add_printable(&line, note);
  print_line(&line, COLOUR_NONE);
}

static colour status_colour(row_status status) {
  return status == STATUS_OK ? COLOUR_GREEN : status == STATUS_SKIPPED ? COLOUR_YELLOW : COLOUR_RED;
}

void console_show_row(const console *screen, const row *record, const char *pinned) {
  arena pool = {0};
  row brief = brief_row(screen->changed_params, record, &pool);
  text line = {0};
  if (screen->host_width)
    add_cell(&line, row_text(record, COLUMN_HOST), screen->host_width);
  for (size_t place = 0; place <= CASE_COLUMNS; place++)
    if (screen->widths[place])
      add_cell(&line, place < CASE_COLUMNS ? row_text(&brief, (column)place) : pinned,
               screen->widths[place]);
  row_status status = row_status_of(record);
  text_add_coloured(&line, stderr, status_colour(status), status_names[status]);
  text_format(&line, "%*s", 9 - (int)strlen(status_names[status]), "");
  if (status == STATUS_OK)
    text_format(&line, "%*s %-8s %*s", FIGURE_WIDTH, FIGURE(row_value(record).middle),
                row_text(record, COLUMN_UNIT), FIGURE_WIDTH, FIGURE(row_total(record).middle));
  const char *note = row_text(record, status == STATUS_OK ? COLUMN_WARNINGS : COLUMN_REASON);
  text_add(&line, status == STATUS_OK && note[0] ? "  " : "");
  text_add_printable(&line, note);
  print_line(&line, COLOUR_NONE);
  arena_free(&pool);
}

void console_count(console *screen, const row *record) {
  static const column_set needed =
      CASE_SET | ONLY(STATUS) | ONLY(VALUE) | ONLY(UNIT) | ONLY(TOTAL_MS) | ONLY(TOTAL_LOW_MS) |
      ONLY(TOTAL_HIGH_MS) | ONLY(TUNING) | ONLY(BUILD_OPTIONS) | ONLY(DEVICE) | ONLY(HOST) |
      ONLY(FILL_MS) | ONLY(UPLOAD_MS) | ONLY(DOWNLOAD_MS) | ONLY(READ_MS);
  screen->counts[row_status_of(record)]++;
  if (!row_is_probe(record) && !(screen->sweeps_modes && row_is_ok(record)))
    return;
  screen->has_too_many |= screen->kept.count == MOST_SUMMARISED;
  if (screen->has_too_many)
    return;
  row *copy = arena_allocate(&screen->pool, 1, sizeof *copy);
  for (column each = 0; each < COLUMN_COUNT; each++)
    if ((needed & COLUMN_BIT(each)) && row_text(record, each)[0])
      copy->cells[each] = arena_copy(&screen->pool, record->cells[each]);
  *APPEND(screen->kept.items, screen->kept.count) = copy;
}

/* Among applications, transfers are just more cases, and the winners' table has them. */
static void print_tables(const console *screen) {
  arena pool = {0};
  row_list brief = {arena_allocate(&pool, screen->kept.count, sizeof(row *)), screen->kept.count};
  row *rows = arena_allocate(&pool, brief.count, sizeof *rows);
  bool has_application = false, has_other_probe = false;
  for (size_t at = 0; at < brief.count; at++) {
    rows[at] = brief_row(screen->changed_params, screen->kept.items[at], &pool);
    brief.items[at] = &rows[at];
    has_application |= !row_is_probe(&rows[at]);
    has_other_probe |= row_is_probe(&rows[at]) && !cell_is(&rows[at], COLUMN_BENCHMARK, "transfer");
  }
  print_winning_modes(stderr, brief);
  if (has_other_probe || !has_application)
    print_peaks(stderr, screen->kept);
  arena_free(&pool);
}

void console_summarise(const console *screen, const char *csv_path) {
  if (screen->has_too_many)
    fputs("\nThere are too many rows to summarise here; runner report draws them.\n", stderr);
  else
    print_tables(screen);
  text line = {0};
  for (row_status status = 0; status < STATUS_COUNT; status++) {
    if (!screen->counts[status])
      continue;
    text_separate(&line, ", ");
    text_format(&line, "%zu ", screen->counts[status]);
    text_add_coloured(&line, stderr, status_colour(status), status_names[status]);
  }
  text_add(&line, line.length ? ". Results: " : "No rows. Results: ");
  text_add_printable(&line, strcmp(csv_path, "-") == 0 ? "standard output" : csv_path);
  fputc('\n', stderr);
  print_line(&line, COLOUR_NONE);
}

void console_close(console *screen) {
  free(screen->kept.items);
  free(screen->changed_params.items);
  arena_free(&screen->pool);
}
