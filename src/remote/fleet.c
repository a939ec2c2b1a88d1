/* Gets every target ready, so that a mistake with any of them shows before anything runs. */
#include "remote/fleet.h"

#include "base/arena_format.h"
#include "base/interruption.h"
#include "base/keys.h"
#include "cli/console.h"
#include "cli/suite_files.h"
#include "process/protocol.h"
#include "remote/bundle.h"

#include <stdlib.h>

const option on_option = {"on", 0, "TARGET", "Run on adb, adb:SERIAL or ssh:HOST; repeatable"};
const option remote_binary_option = {
    "remote-binary", 0, "FILE", "A runner for --on to send; repeatable (default: this program)"};

static const cls_key patience_key = {"CLSUITE_LINK_TIMEOUT",
                                     "The silence that counts as a lost connection",
                                     CLS_SECONDS,
                                     "60s",
                                     1,
                                     86400,
                                     CLS_ANY,
                                     NULL};

/* What goes to every target. */
typedef struct {
  binary *programs, *plugins;
  size_t program_count, plugin_count;
  text request;
  double fingerprint;
} cargo;

static bool show_errors(void *context) {
  target *far = context;
  arena pool = {0};
  for (const char *line = NULL; (line = connection_take_line(&far->shell.line, STREAM_ERRORS));)
    console_note(arena_format(&pool, "%s: %s", far->name, line));
  arena_free(&pool);
  return !interruption();
}

bool fleet_read(fleet *group, const invocation *call, failure *error) {
  string_list named = option_values(call, &on_option);
  if (!named.count)
    return !option_value(call, &remote_binary_option) ||
           fail(error, "--remote-binary needs a target: --on adb or --on ssh:HOST");
  for (size_t at = 0; at < named.count; at++) {
    target *far = &APPEND(group->members, group->count)->far;
    far->on_wait = show_errors;
    if (!target_name(far, named.items[at], error))
      return false;
  }
  const char *patience = getenv(patience_key.name);
  cls_value seconds;
  if (!key_parse(&patience_key, patience ? patience : patience_key.fallback, &seconds, error))
    return false;
  group->patience = seconds.number;
  return true;
}

static bool read_binaries(binary **files, size_t *count, string_list paths, failure *error) {
  for (size_t at = 0; at < paths.count; at++)
    if (!binary_read(APPEND(*files, *count), paths.items[at], error))
      return false;
  return true;
}

static void free_binaries(binary *files, size_t count) {
  for (size_t at = 0; at < count; at++)
    text_free(&files[at].contents);
  free(files);
}

static bool load_cargo(cargo *load, const invocation *call, const suite_set *suites, arena *pool,
                       failure *error) {
  string_list programs = option_values(call, &remote_binary_option);
  string_list plugins = option_values(call, &plugin_option), needed = suites_files(suites);
  const char *own = "/proc/self/exe";
  if (!read_binaries(&load->programs, &load->program_count,
                     programs.count ? programs : (string_list){&own, 1}, error) ||
      !read_binaries(&load->plugins, &load->plugin_count, plugins, error))
    return false;
  if (!programs.count)
    load->programs->path = "this runner";
  string_list paths = {arena_allocate(pool, needed.count + plugins.count, sizeof(char *)), 0};
  for (size_t at = 0; at < needed.count + plugins.count; at++)
    paths.items[paths.count++] =
        at < needed.count ? needed.items[at] : plugins.items[at - needed.count];
  if (!bundle_pack(&load->request, paths, error))
    return false;
  put_strings(&load->request, suite_paths(call, pool));
  for (const option *const *each = RELAYED_OPTIONS; *each; each++)
    put_strings(&load->request, option_values(call, *each));
  load->fingerprint = cases_fingerprint(suites);
  return true;
}

static exit_code find_targets(fleet *group, failure *error) {
  for (size_t at = 0; at < group->count; at++) {
    target *far = &group->members[at].far;
    if (!target_find(far, &group->pool, error))
      return EXIT_NO_DEVICE;
    for (size_t other = 0; other < at; other++)
      if (strcmp(group->members[other].far.name, far->name) == 0)
        fail(error, "--on names %s twice", far->name);
    if (error->failed)
      return EXIT_BAD_INPUT;
  }
  return EXIT_FINE;
}

static bool refuse_programs(const target *far, const cargo *load, failure *error) {
  text words = {0};
  target_add_advice(&words, far);
  for (size_t at = 0; at < load->program_count; at++) {
    text_format(&words, "\n%s is for ", load->programs[at].path);
    binary_describe(&words, &load->programs[at]);
  }
  fail(error, "%s", text_string(&words));
  text_free(&words);
  return false;
}

static bool launch(target *far, const cargo *load, failure *error) {
  const binary *program =
      binary_choose(load->programs, load->program_count, far->machine, far->abis);
  if (!program)
    return refuse_programs(far, load, error);
  for (size_t at = 0; at < load->plugin_count; at++)
    if (load->plugins[at].processor != program->processor)
      return fail(error,
                  "the plugin %s is not for the processor of %s; build it for that, and run "
                  "there without --on",
                  load->plugins[at].path, far->name);
  return target_launch(far, program, error);
}

static exit_code take_offer(member *one, const cargo *load, const invocation *call, schedule *work,
                            failure *error) {
  message offer;
  if (!target_receive(&one->far, &offer)) {
    fail(error, "the connection ended before the run began");
    return EXIT_NO_DEVICE;
  }
  exit_code code = (exit_code)take_index(&offer, EXIT_NOT_WRITTEN + 1);
  const char *cause = take_string(&offer);
  if (code != EXIT_FINE) {
    fail(error, "%s", cause);
    return code;
  }
  bool agrees = take_number(&offer) == load->fingerprint;
  device_list devices = take_devices(&offer);
  one->first_device = work->devices.count;
  if (!agrees || offer.is_damaged || !devices.count) {
    fail(
        error,
        "the runner there is of another version, or finds other cases; build both runners from one "
        "version, and give plugins with --plugin");
    code = EXIT_BAD_INPUT;
  } else if (!schedule_add_machine(work, call, &devices, one->far.name, error)) {
    code = EXIT_NO_DEVICE;
  }
  free(devices.items);
  return code;
}

static exit_code enlist(member *one, const cargo *load, const invocation *call, schedule *work,
                        arena *pool, failure *error) {
  if (!target_connect(&one->far, pool, error))
    return EXIT_NO_DEVICE;
  if (!launch(&one->far, load, error))
    return EXIT_BAD_INPUT;
  text request = {0};
  text_add_bytes(&request, load->request.bytes, load->request.length);
  connection_send(&one->far.shell.line, &request);
  failure cause = {0};
  exit_code code = take_offer(one, load, call, work, &cause);
  if (cause.failed)
    fail(error, "%s: %s", one->far.name, cause.message);
  return code;
}

exit_code fleet_assign(fleet *group, const invocation *call, schedule *work, failure *error) {
  cargo load = {0};
  exit_code code = load_cargo(&load, call, work->suites, &group->pool, error)
                       ? find_targets(group, error)
                       : EXIT_BAD_INPUT;
  for (size_t at = 0; at < group->count && code == EXIT_FINE; at++)
    code = enlist(&group->members[at], &load, call, work, &group->pool, error);
  free_binaries(load.programs, load.program_count);
  free_binaries(load.plugins, load.plugin_count);
  text_free(&load.request);
  return code;
}

void fleet_close(fleet *group) {
  for (size_t at = 0; at < group->count; at++) /* all stop at once, and then each is awaited */
    if (group->members[at].far.shell.process)
      connection_end_stream(&group->members[at].far.shell.line, STREAM_OUTPUT);
  for (size_t at = 0; at < group->count; at++)
    target_close(&group->members[at].far);
  free(group->members);
  arena_free(&group->pool);
}
