#include "worker/host_probe.h"
#include "base/clock.h"
#include "base/statistics.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
static double alu(void) {
  float v[64];
  for (int i = 0; i < 64; i++)
    v[i] = (float)i;
  double t = clock_seconds();
  for (int k = 0; k < 20000; k++) {
    for (int i = 0; i < 64; i++)
      v[i] = v[i] * 0.999f + 0.5f;
    __asm__ volatile("" ::"r"(v) : "memory");
  }
  return clock_seconds() - t;
}
static char *buf;
static double mem(size_t n) {
  double t = clock_seconds();
  memcpy(buf + n, buf, n);
  __asm__ volatile("" ::"r"(buf) : "memory");
  return clock_seconds() - t;
}
static int pp[2][2];
static void *echo(void *x) {
  char c;
  cpu_set_t s;
  CPU_ZERO(&s);
  CPU_SET((size_t)x, &s);
  sched_setaffinity(0, sizeof s, &s);
  while (read(pp[0][0], &c, 1) == 1 && c)
    (void)!write(pp[1][1], &c, 1);
  return 0;
}
static double med(double *v, size_t n) {
  sort_numbers(v, n);
  return v[n / 2];
}
double time_host_probe(const case_turn *turn) {
  const char *p = getenv("PROBE_LOG");
  if (!p)
    return 1e-3;
  if (!buf) {
    buf = malloc(32 << 20);
    memset(buf, 1, 32 << 20);
    (void)!pipe(pp[0]);
    (void)!pipe(pp[1]);
  }
  cpu_set_t all, s;
  sched_getaffinity(0, sizeof all, &all);
  double a[2], m[2], v[32], w = 0;
  int n = 0;
  size_t cpus[2];
  for (size_t c = 0; c < CPU_SETSIZE && n < 2; c++)
    if (CPU_ISSET(c, &all)) {
      cpus[n] = c;
      CPU_ZERO(&s);
      CPU_SET(c, &s);
      sched_setaffinity(0, sizeof s, &s);
      for (int i = 0; i < 3; i++)
        v[i] = alu();
      a[n] = med(v, 3);
      for (int i = 0; i < 3; i++)
        v[i] = mem(4 << 20);
      m[n] = med(v, 3);
      n++;
    }
  double big = mem(16 << 20);
  pthread_t t;
  pthread_create(&t, 0, echo, (void *)cpus[0]);
  char c = 1;
  for (int i = 0; i < 15; i++) {
    double t0 = clock_seconds();
    (void)!write(pp[0][1], &c, 1);
    (void)!read(pp[1][0], &c, 1);
    v[i] = clock_seconds() - t0;
  }
  w = med(v, 15);
  c = 0;
  (void)!write(pp[0][1], &c, 1);
  pthread_join(t, 0);
  sched_setaffinity(0, sizeof all, &all);
  FILE *f = fopen(p, "a");
  fprintf(f, "%zu %g %g %g %g %g %g\n", turn->item.index + 1, a[0], a[1], m[0], m[1], big, w);
  fclose(f);
  return a[0];
}
