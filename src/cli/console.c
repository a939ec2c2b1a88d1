/* Prints one aligned line a case. */
#include "cli/console.h"

#include "analysis/figures.h"
#include "analysis/wording.h"
#include "base/names.h"
#include "base/table.h"
#include "cli/changed_params.h"

#include <stdlib.h>

enum { WIDEST_COLUMN = 44, STATUS_WIDTH = sizeof "unverified" - 1, FIGURE_WIDTH = 8 };
enum { SCREEN_LINES = 24 };

static const column_set always_shown =
    ONLY(BENCHMARK) | ONLY(SIZE) | ONLY(MEMORY) | ONLY(IN_FLIGHT) | ONLY(RATE);

/* The columns that can name a row. `tuning` shows only the knobs that the suite pinned. */
#define NAMING_SET (CASE_SET | ONLY(TUNING) | ONLY(SIDE))

console console_open(const schedule *work) {
  console screen = {.changed_params = changed_params(work->suites)};
  column_set varying = 0, implied = ONLY(SCOPE);
  row first = {{0}};
  for (size_t at = 0; at < work->count; at++) {
    arena pool = {0};
    row record;
    schedule_describe(work, at, &record, at ? &pool : &screen.pool);
    record = row_with_changed_params(screen.changed_params, &record, at ? &pool : &screen.pool);
    first = at ? first : record;
    screen.has_frames |= row_is_frames(&record) || record.cells[COLUMN_DEADLINE_MS];
    bench_case item;
    suites_case(work->suites, work->tasks[at].item, &item);
    implied = item.settings.scope == usual_scope(item.benchmark) ? implied : 0;
    if (work->targets.count > 1)
      screen.host_width =
          (size_t)cls_max(screen.host_width, display_width(row_text(&record, COLUMN_HOST)));
    FOR_EACH_COLUMN (each, NAMING_SET) {
      const char *cell = row_shown_text(&record, each);
      screen.widths[each] = (size_t)cls_max(screen.widths[each], display_width(cell));
      if (strcmp(cell, row_shown_text(&first, each)) != 0)
        varying |= COLUMN_BIT(each);
    }
    arena_free(&pool);
  }
  screen.description = suites_description(work->suites);
  screen.sweeps_modes =
      (varying & ONLY(MEMORY)) || work->count < suites_count(work->suites) * work->sides.count;
  screen.folds_skips = (varying & ONLY(MEMORY)) && work->count > SCREEN_LINES;
  FOR_EACH_COLUMN (each, NAMING_SET) {
    size_t *width = &screen.widths[each];
    if (*width && (((varying & ~implied) | always_shown) & COLUMN_BIT(each)))
      *width = (size_t)cls_max(cls_min(*width, WIDEST_COLUMN), strlen(columns[each].name));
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

static void add_figure_cells(text *line, const console *screen, const char *value, const char *unit,
                             const char *total) {
  text_format(line, "%*s %-*s %*s", FIGURE_WIDTH, value, FIGURE_WIDTH + screen->has_frames, unit,
              FIGURE_WIDTH, total);
}

/* Beside the frames that end each second, a `value` in frames/s would mislead: it counts only the
   kernels. Their time says the same. */
static void add_figures(text *line, const console *screen, const row *record) {
  bool shows_time = screen->has_frames && cell_is(record, COLUMN_UNIT, "frames/s");
  add_figure_cells(
      line, screen,
      FIGURE(shows_time ? row_number(record, COLUMN_KERNEL_MS) : row_value(record).middle),
      shows_time ? "kernel ms" : row_text(record, COLUMN_UNIT), FIGURE(row_total(record).middle));
}

static void add_frame_cells(text *line, const char *p99, const char *rate, const char *late) {
  text_format(line, " %*s %*s %5s", FIGURE_WIDTH, p99, FIGURE_WIDTH, rate, late);
}

static void print_line(text *line, colour shade) {
  text shown = {0};
  text_add_coloured(&shown, stderr, shade, text_string(line));
  fprintf(stderr, "%s\n", text_string(&shown));
  text_free(&shown);
  text_free(line);
}

static void show_device(const row *record) {
  text line = {0}, about = {0};
  if (record->cells[COLUMN_HOST])
    text_format(&about, "%s: ", record->cells[COLUMN_HOST]);
  if (row_text(record, COLUMN_SIDE)[0])
    text_format(&about, "%s: ", record->cells[COLUMN_SIDE]);
  text_format(&about, "%s (%s, driver %s)", row_text(record, COLUMN_DEVICE),
              row_text(record, COLUMN_PLATFORM), row_text(record, COLUMN_DRIVER));
  text_add_printable(&line, text_string(&about));
  text_free(&about);
  print_line(&line, COLOUR_BOLD);
}

void console_show_devices(console *screen, const schedule *work, size_t first) {
  memset(screen->shown_skips, 0, sizeof screen->shown_skips);
  size_t end = schedule_device_end(work, first);
  for (size_t side = 0; side < work->sides.count; side++) {
    size_t at = first;
    while (at < end && work->tasks[at].owner->workers.side.index != side)
      at++;
    if (at == end) /* a resumed run may have nothing left to do on this side */
      continue;
    arena pool = {0};
    row record;
    schedule_describe(work, at, &record, &pool);
    show_device(&record);
    arena_free(&pool);
  }
  text line = {0};
  if (screen->host_width)
    add_cell(&line, columns[COLUMN_HOST].name, screen->host_width);
  FOR_EACH_COLUMN (each, NAMING_SET)
    if (screen->widths[each])
      add_cell(&line, columns[each].name, screen->widths[each]);
  text_format(&line, "%-*s ", STATUS_WIDTH, "status");
  add_figure_cells(&line, screen, "value", "", "total ms");
  if (screen->has_frames)
    add_frame_cells(&line, "p99 ms", "frames/s", "late");
  print_line(&line, COLOUR_BOLD);
}

void console_note(const char *note) {
  text line = {0};
  text_add(&line, "runner: ");
  text_add_printable(&line, note);
  print_line(&line, COLOUR_NONE);
}

void console_add_status(text *line, row_status status) {
  colour shade = status == STATUS_OK         ? COLOUR_GREEN
                 : status_is_failure(status) ? COLOUR_RED
                                             : COLOUR_YELLOW;
  text_add_coloured(line, stderr, shade, status_names[status]);
}

/* Every device has copy, so a skip in that mode is about the case, and is always shown. */
static bool repeats_skip(console *screen, const row *record) {
  int mode = names_find(mode_names, row_text(record, COLUMN_MEMORY));
  if (row_status_of(record) != STATUS_SKIPPED || mode <= MODE_COPY || !screen->folds_skips)
    return false;
  const char *reason = row_text(record, COLUMN_REASON), **shown = &screen->shown_skips[mode];
  bool is_repeat = *shown && strcmp(*shown, reason) == 0;
  if (!is_repeat)
    *shown = arena_copy(&screen->pool, reason);
  if (is_repeat && screen->folded++ == 0)
    console_note("a mode that is skipped again for the same reason is listed only in the results");
  return is_repeat;
}

void console_show_row(console *screen, const row *record, const char *pinned) {
  if (repeats_skip(screen, record))
    return;
  arena pool = {0};
  row shortened = row_with_changed_params(screen->changed_params, record, &pool);
  text line = {0};
  if (screen->host_width)
    add_cell(&line, row_text(record, COLUMN_HOST), screen->host_width);
  FOR_EACH_COLUMN (each, NAMING_SET)
    if (screen->widths[each])
      add_cell(&line, each == COLUMN_TUNING ? pinned : row_text(&shortened, each),
               screen->widths[each]);
  row_status status = row_status_of(record);
  console_add_status(&line, status);
  text_format(&line, "%*s", STATUS_WIDTH + 1 - (int)strlen(status_names[status]), "");
  bool has_figures = status_has_figures(status);
  if (has_figures)
    add_figures(&line, screen, record);
  if (has_figures && screen->has_frames)
    add_frame_cells(&line, FIGURE(row_number(record, COLUMN_P99_MS)),
                    FIGURE(row_throughput(record)),
                    percent_words(row_number(record, COLUMN_LATE), &pool));
  const char *note = row_text(record, has_figures ? COLUMN_WARNINGS : COLUMN_REASON);
  text_add(&line, has_figures && note[0] ? "  " : "");
  text_add_printable(&line, note);
  print_line(&line, COLOUR_NONE);
  arena_free(&pool);
}

void console_close(console *screen) {
  free(screen->changed_params.items);
  arena_free(&screen->pool);
}
