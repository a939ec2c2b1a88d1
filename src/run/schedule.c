/* Pairs cases with devices, and takes this machine's shard. */
#include "run/schedule.h"

#include "base/arena_format.h"
#include "process/bundle.h"
#include "run/device_choice.h"
#include "run/result_row.h"
#include "run/tags.h"
#include "suite/identity.h"

#include <ctype.h>
#include <inttypes.h>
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
  if (!sides_read(&work->sides, options->sides, error))
    return false;
  work->tags = tags_read(options->tags, &work->sides.pool, error);
  if (!work->tags || !fleet_parse(&work->targets, options->targets, options->on_note, error) ||
      (options->shard && !read_shard(work, options->shard, error)))
    return false;
  work->suites = suites_load(&options->suites, known, error);
  if (work->suites)
    work->models = model_sizes_of(work->suites);
  return work->suites != NULL;
}

/* Puts the target's and the side's names, where there are any, before the cause. */
static void blame(const machine *owner, const failure *cause, failure *error) {
  const char *side = owner->workers.side.name;
  fail(error, "%s%s%s%s%s%s", owner->remote ? owner->remote->name : "", owner->remote ? ": " : "",
       side[0] ? "side " : "", side, side[0] ? ": " : "", cause->message);
}

/* The devices of one machine that the selectors name, in order. The caller frees the list. */
typedef struct {
  const device_summary **items;
  size_t count;
} selected_devices;

static selected_devices select_on(const machine *owner, string_list selectors, failure *cause) {
  const device_listing *all = &owner->devices;
  bool *chosen = heap_allocate(all->count, sizeof *chosen);
  selected_devices found = {heap_allocate(all->count, sizeof(device_summary *)), 0};
  devices_select(all, selectors, chosen, cause);
  for (size_t at = 0; at < all->count; at++)
    if (chosen[at])
      found.items[found.count++] = &all->items[at];
  free(chosen);
  return found;
}

/* The side's device that has the place which `device` has in `first`; NULL if it has none there. */
static const device_summary *counterpart_on(const machine *side, string_list selectors,
                                            selected_devices first, const device_summary *device,
                                            failure *error) {
  failure cause = {0};
  selected_devices own = select_on(side, selectors, &cause);
  const device_summary *found = NULL;
  if (own.count != first.count)
    fail(&cause, "%zu devices are selected, and %zu on the first side; choose with --device",
         own.count, first.count);
  for (size_t at = 0; at < first.count && !cause.failed; at++)
    if (first.items[at] == device)
      found = own.items[at];
  free(own.items);
  /* Without a GPU the default is any device, which would hide a driver that did not load. */
  if (!selectors.count && found && found->is_gpu != device->is_gpu)
    fail(&cause,
         "its device is %s, but the first side's is %s. Did a GPU's driver fail to load? If "
         "this is meant, give --device",
         found->name, device->name);
  if (cause.failed)
    blame(side, &cause, error);
  return found;
}

/* Finds what takes turns with a device of the first side. `sides` are one target's machines. */
static bool find_counterparts(const machine *sides, size_t count, string_list selectors,
                              const device_summary *device, const device_summary **found,
                              failure *error) {
  selected_devices first = select_on(sides, selectors, &(failure){0});
  for (size_t side = 0; side < count && !error->failed; side++)
    found[side] = counterpart_on(&sides[side], selectors, first, device, error);
  free(first.items);
  return !error->failed;
}

static bool add_tasks(schedule *work, machine *sides, const device_summary *device,
                      failure *error) {
  const device_summary *counterparts[MOST_SIDES] = {0};
  string_list named = work->options->devices;
  const char **current = NULL;
  for (size_t item = work->shard; item < suites_count(work->suites); item += work->shard_count) {
    string_list selectors = named.count ? named : suites_devices(work->suites, item);
    bool has_changed = item == work->shard || selectors.items != current;
    current = selectors.items;
    if (has_changed &&
        !find_counterparts(sides, work->sides.count, selectors, device, counterparts, error))
      return false;
    for (size_t side = 0; counterparts[0] && side < work->sides.count; side++)
      *APPEND(work->tasks, work->count) =
          (task){&sides[side], counterparts[side], item, device, NULL};
  }
  return true;
}

static exit_code list_devices(const schedule *work, machine *owner, failure *error) {
  device_listing *found = &owner->devices;
  *found = supervisor_list_devices(&owner->workers);
  if (found->code == EXIT_FINE && found->fingerprint != suites_fingerprint(work->suites)) {
    fail(&found->error,
         "the runner there is of another version, or finds other cases; build both runners "
         "from one version, and give plugins with --plugin");
    found->code = EXIT_BAD_INPUT;
  }
  if (found->code != EXIT_FINE)
    blame(owner, &found->error, error);
  return found->code;
}

static void show_notes(void *remote) {
  target_show_notes(remote);
}

/* Adds a machine for each side, and their tasks. `remote` is NULL for this machine. */
static exit_code add_target(schedule *work, target *remote, failure *error) {
  machine *sides = &work->machines[work->machine_count];
  for (const run_side *side = work->sides.items; side < work->sides.items + work->sides.count;
       side++) {
    const char *library = side_variable(side, LIBRARY_VARIABLE);
    machine *added = &work->machines[work->machine_count++];
    *added = (machine){remote, .workers = {library ? library : work->options->library,
                                           {work->bundle, .environment = side->environment},
                                           .side = *side}};
    if (remote) {
      added->workers.target = &remote->shell.link;
      added->workers.local.on_idle = (idle_callback){show_notes, remote};
    }
    exit_code code = list_devices(work, added, error);
    if (code != EXIT_FINE)
      return code;
  }
  for (size_t at = 0; at < sides->devices.count; at++)
    if (!add_tasks(work, sides, &sides->devices.items[at], error))
      return EXIT_NO_DEVICE;
  return EXIT_FINE;
}

exit_code schedule_assign(schedule *work, failure *error) {
  const run_options *options = work->options;
  fleet *targets = &work->targets;
  /* The plugin folder is built for this machine, so targets get only the named plugins. */
  string_list plugins = targets->count ? options->plugins : work->known->libraries;
  work->bundle = bundle_create(&options->suites, suites_files(work->suites), plugins, error);
  if (work->bundle < 0)
    return EXIT_NOT_WRITTEN;
  exit_code code =
      targets->count ? fleet_launch(targets, options->remote_binaries, plugins, work->bundle, error)
                     : EXIT_FINE;
  size_t count = (size_t)cls_max(1, targets->count);
  work->machines = heap_allocate(count * work->sides.count, sizeof *work->machines);
  for (size_t at = 0; code == EXIT_FINE && at < count; at++)
    code = add_target(work, targets->count ? &targets->targets[at] : NULL, error);
  return code;
}

/* How many devices of its name come before the task's, such as a machine's other cards. */
static uint64_t count_twins_before(const task *which) {
  uint64_t count = 0;
  for (const device_summary *each = which->owner->devices.items; each < which->device; each++)
    count += strcmp(each->name, which->device->name) == 0;
  return count;
}

void schedule_describe(const schedule *work, size_t index, row *record, arena *pool) {
  const task *which = &work->tasks[index];
  bench_case item;
  suites_case(work->suites, which->item, &item);
  row_describe_case(record, &item, which->device, pool);
  row_set_number(record, COLUMN_PARTS, model_size_for(&work->models, &item), pool);
  const run_side *side = &which->owner->workers.side;
  uint64_t digest = ((case_digest(&item) + side_hash(side)) >> 16) ^ count_twins_before(which);
  /* The letter keeps a spreadsheet from taking the hash for a number. */
  record->cells[COLUMN_DIGEST] = arena_format(pool, "d%012" PRIx64, digest);
  record->cells[COLUMN_SIDE] = side->name;
  record->cells[COLUMN_TAGS] = work->tags;
  record->cells[COLUMN_HOST] = which->owner->remote ? which->owner->remote->name : NULL;
}

size_t schedule_device_end(const schedule *work, size_t first) {
  size_t end = first;
  while (end < work->count &&
         work->tasks[end].baseline_device == work->tasks[first].baseline_device)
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
  sides_free(&work->sides);
  free(work->models.items);
  free(work->machines);
  free(work->tasks);
  arena_free(&work->pool);
}
