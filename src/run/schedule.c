/* Pairs cases with devices, and takes this machine's shard. */
#include "run/schedule.h"

#include "process/bundle.h"
#include "run/device_choice.h"
#include "run/result_row.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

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

bool schedule_read(schedule *work, const run_options *options, const registry *known,
                   failure *error) {
  *work = (schedule){options, known, .shard_count = 1, .bundle = -1};
  if (options->remote_binaries.count && !options->targets.count)
    return fail(error, "--remote-binary needs a target: --on adb or --on ssh:HOST");
  if (!fleet_name(&work->targets, options->targets, options->on_note, error) ||
      (options->shard && !read_shard(work, options->shard, error)))
    return false;
  work->suites = suites_load(&options->suites, known, error);
  return work->suites != NULL;
}

static bool add_tasks(schedule *work, machine *owner, size_t device, failure *error) {
  bool *chosen = heap_allocate(owner->devices.count, sizeof *chosen), is_current = false;
  string_list named = work->options->devices;
  const char **current = NULL;
  for (size_t item = work->shard; item < suites_count(work->suites); item += work->shard_count) {
    string_list selectors = named.count ? named : suites_devices(work->suites, item);
    if (!is_current || selectors.items != current) {
      current = selectors.items;
      is_current = true;
      if (!devices_select(&owner->devices, selectors, chosen, error))
        break;
    }
    if (chosen[device])
      *APPEND(work->tasks, work->count) = (task){owner, &owner->devices.items[device], item};
  }
  free(chosen);
  return !error->failed;
}

static exit_code add_machine(schedule *work, machine *owner, failure *error) {
  owner->devices = supervisor_list_devices(&owner->workers);
  if (owner->devices.code != EXIT_FINE) {
    *error = owner->devices.error;
    return owner->devices.code;
  }
  if (owner->devices.fingerprint != suites_fingerprint(work->suites)) {
    fail(error, "the runner there is of another version, or finds other cases; build both runners "
                "from one version, and give plugins with --plugin");
    return EXIT_BAD_INPUT;
  }
  for (size_t device = 0; device < owner->devices.count; device++)
    if (!add_tasks(work, owner, device, error))
      return EXIT_NO_DEVICE;
  return EXIT_FINE;
}

static void show_notes(void *remote) {
  target_show_notes(remote);
}

exit_code schedule_assign(schedule *work, failure *error) {
  const run_options *options = work->options;
  fleet *targets = &work->targets;
  /* The plugin folder is built for this machine, so targets get only the plugins that were named.
   */
  string_list plugins = targets->count ? options->plugins : work->known->libraries;
  work->bundle = bundle_create(&options->suites, suites_files(work->suites), plugins, error);
  if (work->bundle < 0)
    return EXIT_NOT_WRITTEN;
  exit_code code =
      targets->count ? fleet_launch(targets, options->remote_binaries, plugins, work->bundle, error)
                     : EXIT_FINE;
  work->machines = heap_allocate(cls_max(1, targets->count), sizeof *work->machines);
  while (code == EXIT_FINE && work->machine_count < cls_max(1, targets->count)) {
    target *remote = targets->count ? &targets->targets[work->machine_count] : NULL;
    machine *added = &work->machines[work->machine_count++];
    *added = (machine){remote, .workers = {options->library, .local = {.bundle = work->bundle}}};
    if (remote) {
      added->workers.target = &remote->shell.link;
      added->workers.local.on_idle = (idle_callback){show_notes, remote};
    }
    failure cause = {0};
    code = add_machine(work, added, &cause);
    if (cause.failed)
      fail(error, "%s%s%s", remote ? remote->name : "", remote ? ": " : "", cause.message);
  }
  return code;
}

void schedule_describe(const schedule *work, size_t index, row *record, arena *pool) {
  const task *which = &work->tasks[index];
  bench_case item;
  suites_case(work->suites, which->item, &item);
  row_describe_case(record, &item, which->device, pool);
  record->cells[COLUMN_HOST] = which->owner->remote ? which->owner->remote->name : NULL;
}

size_t schedule_device_end(const schedule *work, size_t first) {
  size_t end = first;
  while (end < work->count && work->tasks[end].device == work->tasks[first].device)
    end++;
  return end;
}

void schedule_free(schedule *work) {
  for (machine *each = work->machines; each < work->machines + work->machine_count; each++) {
    local_worker_close(&each->workers.local);
    free(each->devices.items);
  }
  fleet_close(&work->targets);
  if (work->options && work->bundle >= 0)
    close(work->bundle);
  suites_free(work->suites);
  free(work->machines);
  free(work->tasks);
}
