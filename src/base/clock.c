/* Reads the system's clocks. */
#include "base/clock.h"

#include <errno.h>
#include <math.h>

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

double thread_seconds(pthread_t thread) {
  clockid_t own = 0;
  return pthread_getcpuclockid(thread, &own) == 0 ? read_clock(own) : 0;
}

struct timespec moment_as_timespec(double moment) {
  return (struct timespec){(time_t)moment, (long)(1e9 * (moment - floor(moment)))};
}

void sleep_until(double moment) {
  struct timespec until = moment_as_timespec(moment);
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
    continue;
}
