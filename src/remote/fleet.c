/* Gets every target ready, so that a mistake with any of them shows before anything runs. */
#include "remote/fleet.h"

#include "base/keys.h"
#include "process/bundle.h"
#include "process/protocol.h"

#include <stdlib.h>

static const cls_key timeout_key = {"CLSUITE_LINK_TIMEOUT",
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
  text bundle; /* as a SERVE_BUNDLE message */
} payload;

bool fleet_parse(fleet *self, string_list names, void (*on_note)(const char *line),
                 failure *error) {
  for (size_t at = 0; at < names.count; at++) {
    target *added = APPEND(self->targets, self->count);
    added->on_note = on_note;
    if (!target_parse(added, names.items[at], error))
      return false;
  }
  const char *timeout = names.count ? getenv(timeout_key.name) : NULL;
  cls_value seconds;
  if (!key_parse(&timeout_key, timeout ? timeout : timeout_key.fallback, &seconds, error))
    return false;
  self->link_timeout = seconds.number;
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

static bool read_payload(payload *load, string_list programs, string_list plugins, int bundle,
                         failure *error) {
  const char *own = "/proc/self/exe";
  if (!read_binaries(&load->programs, &load->program_count,
                     programs.count ? programs : (string_list){&own, 1}, error) ||
      !read_binaries(&load->plugins, &load->plugin_count, plugins, error))
    return false;
  if (!programs.count)
    load->programs->path = "this runner";
  put_count(&load->bundle, SERVE_BUNDLE);
  return bundle_read(bundle, &load->bundle, error);
}

static exit_code find_targets(fleet *self, failure *error) {
  for (target *each = self->targets; each < self->targets + self->count; each++) {
    if (!target_find(each, &self->pool, error))
      return EXIT_NO_DEVICE;
    for (const target *other = self->targets; other < each; other++)
      if (strcmp(other->name, each->name) == 0)
        fail(error, "--on names %s twice", each->name);
    if (error->failed)
      return EXIT_BAD_INPUT;
  }
  return EXIT_FINE;
}

static bool refuse_programs(const target *remote, const payload *load, failure *error) {
  text words = {0};
  target_add_advice(&words, remote);
  for (size_t at = 0; at < load->program_count; at++) {
    text_format(&words, "\n%s is for ", load->programs[at].path);
    binary_describe(&words, &load->programs[at]);
  }
  fail(error, "%s", text_string(&words));
  text_free(&words);
  return false;
}

static bool launch(target *remote, const payload *load, failure *error) {
  const binary *program =
      binary_choose(load->programs, load->program_count, remote->architecture, remote->abis);
  if (!program)
    return refuse_programs(remote, load, error);
  for (size_t at = 0; at < load->plugin_count; at++)
    if (load->plugins[at].processor != program->processor)
      return fail(error,
                  "the plugin %s is not for the processor of %s; build it for that, and run "
                  "there without --on",
                  load->plugins[at].path, remote->name);
  return target_launch(remote, program, error);
}

exit_code fleet_launch(fleet *self, string_list programs, string_list plugins, int bundle,
                       failure *error) {
  payload load = {0};
  exit_code code = read_payload(&load, programs, plugins, bundle, error) ? find_targets(self, error)
                                                                         : EXIT_BAD_INPUT;
  for (target *each = self->targets; each < self->targets + self->count && code == EXIT_FINE;
       each++) {
    if (!target_connect(each, &self->pool, error))
      code = EXIT_NO_DEVICE;
    else if (!launch(each, &load, error))
      code = EXIT_BAD_INPUT;
    else
      connection_send(&each->shell.link, &load.bundle);
  }
  free_binaries(load.programs, load.program_count);
  free_binaries(load.plugins, load.plugin_count);
  text_free(&load.bundle);
  return code;
}

void fleet_start_heartbeats(fleet *self) {
  text body = {0};
  put_count(&body, SERVE_HEARTBEAT);
  put_number(&body, self->link_timeout);
  for (target *each = self->targets; each < self->targets + self->count; each++) {
    connection_send(&each->shell.link, &body);
    connection_start_heartbeat(&each->shell.link, self->link_timeout);
  }
  text_free(&body);
}

void fleet_close(fleet *self) {
  for (size_t at = 0; at < self->count; at++) /* all stop at once, and then each is awaited */
    if (self->targets[at].shell.id)
      connection_end_stream(&self->targets[at].shell.link, STREAM_OUTPUT);
  for (size_t at = 0; at < self->count; at++)
    target_close(&self->targets[at]);
  free(self->targets);
  arena_free(&self->pool);
}
