/* What a run shows on standard error as its rows end. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/modes.h"
#include "results/row_list.h"
#include "run/schedule.h"

typedef struct {
  size_t widths[COLUMN_COUNT]; /* 0 hides a column */
  size_t host_width;           /* 0 unless the rows of several targets mingle */
  const char *description;     /* of the suite */
  string_list changed_params;
  bool sweeps_modes, has_frames, folds_skips;
  size_t folded;
  const char *shown_skips[MODE_COUNT]; /* for each mode, the reason that was last shown */
  arena pool;
} console;

/* Sizes the columns for all of the tasks, so that rows line up as they come. */
console console_open(const schedule *work);

/* Names each side's device for the tasks from `first` on, and then the columns. */
void console_show_devices(console *screen, const schedule *work, size_t first);

void console_note(const char *note);

/* Adds the word in its colour. */
void console_add_status(text *line, row_status status);

/* `pinned` is the row's `tuning` as the suite gave it. In a long run, a mode that is skipped for
   the same reason in case after case is shown once. */
void console_show_row(console *screen, const row *record, const char *pinned);

void console_close(console *screen);

#endif
