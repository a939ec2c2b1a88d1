/* Reads the system's clocks. */
#include "base/clock.h"

#include <errno.h>
#include <math.h>
#include <time.h>

static double read_clock(clockid_t which) {
  struct timespec now;
  clock_gettime(which, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_seconds(void) {
  return read_clock(CLOCK_MONOTONIC);
}

double processor_seconds(void) {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void sleep_until(double moment) {
  struct timespec until = {(time_t)moment, (long)(1e9 * (moment - floor(moment)))};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
    continue;
}
