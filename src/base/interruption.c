/* Notes the signal, and leaves acting on it to whoever waits. */
#include "base/interruption.h"

#include <clsuite_types.h>
#include <signal.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t caught;

static void note_signal(int number) {
  caught = number;
}

void interruptions_catch(void) {
  for (size_t at = 0; at < CLS_LENGTH(stop_signals); at++) {
    struct sigaction before;
    sigaction(stop_signals[at], NULL, &before);
    if (before.sa_handler != SIG_IGN) /* as under nohup */
      sigaction(stop_signals[at], &(struct sigaction){.sa_handler = note_signal}, NULL);
  }
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

int interruption(void) {
  return caught;
}

void interruption_pass_on(void) {
  if (caught) {
    signal(caught, SIG_DFL);
    raise(caught);
  }
}
