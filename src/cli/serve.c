/* runner serve: the target's half of --on. It talks on standard input and output, and keeps its
   files in the current folder, which the shell that started it removes. */
#include "base/arena_format.h"
#include "base/interruption.h"
#include "cli/commands.h"
#include "cli/plugin_folder.h"
#include "cli/suite_files.h"
#include "process/discovery.h"
#include "process/protocol.h"
#include "remote/bundle.h"
#include "remote/target.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MS = 100 };

static const command relayed_run = {.options = RELAYED_OPTIONS};

typedef struct {
  connection controller;
  const char *folder, *dump_root;
  bool wants_samples;
  invocation call;
  registry known;
  schedule work;
  arena pool;
} service;

/* Nobody would get the results once the desk is gone, so that stops the run as Ctrl-C would. */
static bool tend(service *self, int milliseconds) {
  connections_poll(&(connection *){&self->controller}, 1, milliseconds);
  if (connection_has_ended(&self->controller))
    raise(SIGTERM);
  return !connection_has_ended(&self->controller) && !interruption();
}

static bool receive(service *self, message *taken) {
  while (!connection_take(&self->controller, taken))
    if (!tend(self, TICK_MS))
      return false;
  return true;
}

/* Sends all of it now, so that no transfer competes with the next case. */
static bool answer(service *self, text *body) {
  connection_send(&self->controller, body);
  while (connection_is_sending(&self->controller))
    if (!tend(self, TICK_MS))
      return false;
  return true;
}

static void take_call(service *self, message *source, const char *root) {
  invocation *call = &self->call;
  *call = (invocation){&relayed_run, take_strings(source, &self->pool), NULL, &self->known};
  for (size_t count = 0; relayed_run.options[count];) {
    bool is_plugin = relayed_run.options[count] == &plugin_option;
    string_list *values = APPEND(call->values, count);
    *values = take_strings(source, &self->pool);
    for (size_t at = 0; is_plugin && at < values->count; at++)
      if (values->items[at][0] == '/')
        values->items[at] = arena_format(&self->pool, "%s%s", root, values->items[at]);
  }
}

static exit_code prepare(service *self, message *request, failure *error) {
  const char *root = arena_format(&self->pool, "%s/files", self->folder);
  if (!bundle_unpack(request, root, error))
    return EXIT_BAD_INPUT;
  take_call(self, request, root);
  if (!load_benchmarks(&self->call, &self->known, error) ||
      !(self->work.suites = load_suites(&self->call, root, error)))
    return EXIT_BAD_INPUT;
  return devices_discover(option_value(&self->call, &library_option), &self->work.devices, error)
             ? EXIT_FINE
             : EXIT_NO_DEVICE;
}

static bool offer_devices(service *self, message *request) {
  failure cause = {0};
  exit_code code = prepare(self, request, &cause);
  text body = {0};
  put_count(&body, code);
  put_string(&body, cause.message);
  if (code == EXIT_FINE) {
    put_number(&body, cases_fingerprint(self->work.suites));
    put_devices(&body, &self->work.devices);
  }
  return answer(self, &body) && code == EXIT_FINE;
}

static bool take_tasks(service *self, message *orders) {
  schedule *work = &self->work;
  connection_start_heartbeat(&self->controller, take_number(orders));
  self->wants_samples = take_index(orders, 2);
  if (take_index(orders, 2))
    self->dump_root = arena_format(&self->pool, "%s/dump", self->folder);
  for (size_t left = take_count(orders); left > 0; left--) {
    task *next = APPEND(work->tasks, work->count);
    next->device = take_index(orders, work->devices.count);
    next->item = take_index(orders, suites_count(work->suites));
  }
  return !orders->is_damaged;
}

static bool pass_on(void *context, const run_event *event) {
  service *self = context;
  text body = {0}, dump = {0};
  if (self->dump_root)
    text_format(&dump, "%s/%zu", self->dump_root, event->task + 1);
  put_event(&body, event, self->wants_samples, dump.bytes);
  text_free(&dump);
  return answer(self, &body);
}

static void listen_to_controller(void *context) {
  tend(context, 0);
}

static exit_code serve(const invocation *call, failure *error) {
  (void)call;
  char *folder = isatty(STDIN_FILENO) ? NULL : realpath(".", NULL);
  if (!folder) {
    fail(error, "serve is what --on starts on a target; it is not for use by hand");
    return EXIT_BAD_INPUT;
  }
  puts(REMOTE_GREETING);
  fflush(stdout);
  interruptions_catch();
  service self = {connection_open(dup(STDIN_FILENO), dup(STDOUT_FILENO), -1), .folder = folder};
  message taken;
  if (receive(&self, &taken) && offer_devices(&self, &taken) && receive(&self, &taken) &&
      take_tasks(&self, &taken)) {
    tasks_run(&self.work, option_value(&self.call, &library_option), self.dump_root, 1,
              &(run_observer){pass_on, listen_to_controller, &self});
    text body = {0};
    if (!interruption())
      put_count(&body, RELAY_END);
    answer(&self, &body);
  }
  connection_close(&self.controller);
  schedule_free(&self.work);
  registry_free(&self.known);
  free(self.call.values);
  arena_free(&self.pool);
  free(folder);
  return EXIT_FINE;
}

const command serve_command = {"serve", "", 0, 0, NULL, (const option *const[]){NULL}, serve};
