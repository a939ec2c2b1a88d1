/* Pairs cases with devices, and takes this machine's shard. */
#include "run/schedule.h"

#include "cli/suite_files.h"
#include "process/discovery.h"
#include "run/result_row.h"

#include <ctype.h>
#include <stdlib.h>

const option shard_option = {"shard", 0, "I/N", "Run share I of N, counted from 1"};

static bool read_shard(schedule *work, const char *string, failure *error) {
  char *end = NULL;
  unsigned long long share = strtoull(string, &end, 10), shares = 0;
  if (isdigit((unsigned char)string[0]) && end[0] == '/' && isdigit((unsigned char)end[1]))
    shares = strtoull(end + 1, &end, 10);
  if (*end || share < 1 || share > shares || shares > 1000000)
    return fail(error, "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'", string);
  work->shard = (size_t)share - 1;
  work->shard_count = (size_t)shares;
  return true;
}

bool schedule_read(schedule *work, const invocation *call, failure *error) {
  *work = (schedule){.shard_count = 1};
  const char *shard = option_value(call, &shard_option);
  if (shard && !read_shard(work, shard, error))
    return false;
  work->suites = load_suites(call, NULL, error);
  return work->suites != NULL;
}

static bool assign_device(schedule *work, const device_list *found, size_t index, string_list named,
                          failure *error) {
  bool *chosen = heap_allocate(found->count, sizeof *chosen), is_current = false;
  const char **current = NULL;
  for (size_t item = work->shard; item < suites_count(work->suites); item += work->shard_count) {
    string_list selectors = named.count ? named : suites_devices(work->suites, item);
    if (!is_current || selectors.items != current) {
      current = selectors.items;
      is_current = true;
      if (!devices_select(found, selectors, chosen, error))
        break;
    }
    if (chosen[index])
      *APPEND(work->tasks, work->count) = (task){work->devices.count - 1, item};
  }
  free(chosen);
  return !error->failed;
}

bool schedule_add_machine(schedule *work, const invocation *call, const device_list *found,
                          const char *host, failure *error) {
  for (size_t index = 0; index < found->count; index++) {
    size_t known = work->devices.count;
    *APPEND(work->hosts, known) = host;
    *APPEND(work->devices.items, work->devices.count) = found->items[index];
    if (!assign_device(work, found, index, option_values(call, &device_option), error))
      return false;
  }
  return true;
}

bool schedule_assign(schedule *work, const invocation *call, failure *error) {
  device_list found;
  bool assigned = devices_discover(option_value(call, &library_option), &found, error) &&
                  schedule_add_machine(work, call, &found, NULL, error);
  free(found.items);
  return assigned;
}

void schedule_describe(const schedule *work, size_t index, row *record, arena *pool) {
  const task *which = &work->tasks[index];
  bench_case item;
  suites_case(work->suites, which->item, &item);
  row_describe_case(record, &item, &work->devices.items[which->device], pool);
  record->cells[COLUMN_HOST] = work->hosts[which->device];
}

size_t schedule_device_end(const schedule *work, size_t first) {
  size_t end = first;
  while (end < work->count && work->tasks[end].device == work->tasks[first].device)
    end++;
  return end;
}

void schedule_free(schedule *work) {
  if (work->suites)
    suites_free(work->suites);
  free(work->devices.items);
  free(work->hosts);
  free(work->tasks);
}
