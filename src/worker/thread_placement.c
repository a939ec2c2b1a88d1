/* OpenCL has no call for this, so the threads are found under /proc. */
#include "worker/thread_placement.h"

#include "base/files.h"
#include "base/heap.h"

#include <clsuite.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* With any of these set, to whatever value, the user has chosen. */
static bool user_has_chosen(void) {
  for (const char *const *name =
           CLS_WORDS("POCL_AFFINITY", "DPCPP_CPU_CU_AFFINITY", "SYCL_CPU_CU_AFFINITY");
       *name; name++)
    if (getenv(*name))
      return true;
  return false;
}

/* In the order in which they were started. The caller frees the list. */
static pid_t *other_threads(size_t *count) {
  pid_t *threads = NULL;
  arena pool = {0};
  string_list names = folder_names("/proc/self/task", &pool);
  for (size_t at = 0; at < names.count; at++) {
    pid_t id = (pid_t)strtol(names.items[at], NULL, 10);
    if (id != getpid())
      *APPEND(threads, *count) = id;
  }
  free(names.items);
  arena_free(&pool);
  return threads;
}

static bool all_are_free(const pid_t *threads, size_t count, const cpu_set_t *allowed) {
  cpu_set_t own;
  for (size_t at = 0; at < count; at++)
    if (sched_getaffinity(threads[at], sizeof own, &own) == 0 && !CPU_EQUAL(&own, allowed))
      return false;
  return true;
}

/* Thread `position` gets every `shares`-th allowed processor. Where there are more processors than
   threads, it can thus still move away from another program. */
static void place(pid_t thread, size_t position, size_t shares, const cpu_set_t *allowed) {
  cpu_set_t own;
  CPU_ZERO(&own);
  for (size_t processor = 0, rank = 0; processor < CPU_SETSIZE; processor++)
    if (CPU_ISSET(processor, allowed) && rank++ % shares == position % shares)
      CPU_SET(processor, &own);
  sched_setaffinity(thread, sizeof own, &own);
}

void place_driver_threads(void) {
  static size_t placed;
  cpu_set_t allowed;
  if (user_has_chosen() || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  size_t count = 0;
  pid_t *threads = other_threads(&count);
  if (count != placed && (placed || all_are_free(threads, count, &allowed))) {
    for (size_t at = 0; at < count; at++)
      place(threads[at], at, (size_t)cls_min(count, (size_t)CPU_COUNT(&allowed)), &allowed);
    placed = count;
  }
  free(threads);
}
