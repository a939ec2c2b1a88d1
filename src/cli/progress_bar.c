/* Redraws one line, never wider than the terminal, so that it cannot wrap and pile up. */
#include "cli/progress_bar.h"

#include "base/clock.h"
#include "base/table.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

progress_bar bar_start(size_t total) {
  return (progress_bar){.total = total, .started_at = clock_seconds()};
}

void bar_begin_step(progress_bar *bar, const char *activity) {
  text_clear(&bar->activity);
  text_add_printable(&bar->activity, activity);
  bar->step_started_at = clock_seconds();
  bar_draw(bar);
}

static void add_time_left(text *line, const progress_bar *bar) {
  if (bar->done == 0) {
    text_add(line, "-:--");
    return;
  }
  double each = (bar->step_started_at - bar->started_at) / (double)bar->done;
  double left =
      each * (double)(bar->total - bar->done) - fmin(each, clock_seconds() - bar->step_started_at);
  long long seconds = (long long)ceil(fmax(0, left));
  if (seconds >= 3600)
    text_format(line, "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
  else
    text_format(line, "%lld:%02lld", seconds / 60, seconds % 60);
}

void bar_draw(void *context) {
  progress_bar *bar = context;
  if (!stream_is_terminal(stderr))
    return;
  text line = {0};
  text_add(&line, "[");
  for (size_t at = 0; at < BAR_WIDTH; at++)
    text_add(&line, at * bar->total < bar->done * BAR_WIDTH ? "#" : "-");
  text_format(&line, "] %zu/%zu  ", bar->done, bar->total);
  add_time_left(&line, bar);
  text_format(&line, " left  %s", text_string(&bar->activity));
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  size_t room = window.ws_col ? window.ws_col - 1U : 79; /* no text is wider than its bytes */
  size_t length = line.length < room ? line.length : room;
  while (length > 0 && (line.bytes[length] & 0xc0) == 0x80)
    length--;
  fprintf(stderr, "\r%.*s\033[K", (int)length, line.bytes);
  bar->is_shown = true;
  text_free(&line);
}

void bar_hide(progress_bar *bar) {
  if (bar->is_shown)
    fputs("\r\033[K", stderr);
  bar->is_shown = false;
}

void bar_finish(progress_bar *bar) {
  bar_hide(bar);
  text_free(&bar->activity);
}
