/* A bar with the time left, on standard error if that is a terminal. */
#ifndef CLI_PROGRESS_BAR_H
#define CLI_PROGRESS_BAR_H

#include "base/text.h"

typedef struct {
  size_t done, total;
  double started_at, step_started_at;
  text activity;
  bool is_shown;
} progress_bar;

progress_bar bar_start(size_t total);

/* Names the step that begins now, and draws. */
void bar_begin_step(progress_bar *bar, const char *activity);

/* Takes the bar as its context, so that it can be called while waiting. */
void bar_draw(void *context);

/* Makes room for other output, until the next drawing. */
void bar_hide(progress_bar *bar);

void bar_finish(progress_bar *bar);

#endif
