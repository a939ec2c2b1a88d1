/* Passes the controller's requests to a local worker, and the worker's replies back unchanged. */
#include "remote/serve.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/interruption.h"
#include "process/bundle.h"
#include "process/local_worker.h"
#include "process/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MS = 100, LARGEST_DUMP = LONGEST_MESSAGE - 4096 };

typedef struct {
  connection controller;
  int bundle;
  local_worker workers[MOST_SIDES], *chosen;
  arena environments;
} server;

/* Nobody would get the results once the controller is gone, so that stops the run as Ctrl-C would.
 */
static bool poll_controller(server *self, int milliseconds) {
  connection_poll(&self->controller, milliseconds);
  if (connection_has_ended(&self->controller))
    raise(SIGTERM);
  return !connection_has_ended(&self->controller) && !interruption();
}

static void on_idle(void *context) {
  poll_controller(context, 0);
}

/* Sends all of it now, so that no transfer competes with the next case. */
static void send_whole(server *self, text *body) {
  connection_send(&self->controller, body);
  text_free(body);
  while (connection_is_sending(&self->controller) && poll_controller(self, TICK_MS)) {
  }
}

static void send_dumped_file(server *self, const char *name) {
  arena pool = {0};
  const char *path = arena_format(&pool, "%s/%s", SERVE_DUMP_FOLDER, name), *problem = "";
  text contents = {0}, body = {0};
  if (!file_read(path, LARGEST_DUMP, &contents)) {
    problem = errno == EFBIG ? "--on carries at most 1 GiB a buffer" : strerror(errno);
    text_clear(&contents);
  }
  unlink(path);
  put_count(&body, SERVE_DUMPED_FILE);
  put_string(&body, name);
  put_string(&body, problem);
  put_bytes(&body, contents.bytes, contents.length);
  text_free(&contents);
  send_whole(self, &body);
  arena_free(&pool);
}

static void send_dump(server *self) {
  arena pool = {0};
  string_list names = folder_names(SERVE_DUMP_FOLDER, &pool);
  for (size_t at = 0; at < names.count; at++)
    send_dumped_file(self, names.items[at]);
  free(names.items);
  arena_free(&pool);
}

static void pass_to_worker(server *self, message source) {
  worker_request request;
  text body = {0}, reply = {0};
  take_request(source, NULL, &request);
  text_add_bytes(&body, source.next, source.left);
  local_worker_ask(self->chosen, &body, request.timeout, &reply);
  text_free(&body);
  send_dump(self);
  if (!interruption()) /* a worker that was stopped for that reason has not crashed */
    send_whole(self, &reply);
  text_free(&reply);
}

static bool keep_bundle(server *self, message rest) {
  failure error = {0};
  self->bundle = bundle_from_bytes(rest.next, rest.left, &error);
  if (error.failed)
    fprintf(stderr, "%s\n", error.message);
  return !error.failed;
}

static bool choose_side(server *self, message rest) {
  local_worker *chosen = self->chosen = &self->workers[take_index(&rest, MOST_SIDES)];
  if (!chosen->on_idle.call)
    *chosen = (local_worker){
        self->bundle, {on_idle, self}, .environment = take_strings(&rest, &self->environments)};
  return !rest.is_damaged;
}

static bool handle(server *self, message source) {
  message rest = source;
  switch (take_index(&rest, MESSAGE_KINDS)) {
  case SERVE_BUNDLE:
    return keep_bundle(self, rest);
  case SERVE_HEARTBEAT:
    connection_start_heartbeat(&self->controller, take_number(&rest));
    return true;
  case SERVE_CHOOSE_SIDE:
    return choose_side(self, rest);
  case SERVE_STOP_WORKER:
    local_worker_stop(self->chosen);
    return true;
  default:
    pass_to_worker(self, source);
    return !interruption();
  }
}

void serve_controller(void) {
  puts(SERVE_GREETING SERVE_VERSION);
  fflush(stdout);
  interruptions_catch();
  server self = {connection_open(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
                                 fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), -1),
                 -1, .chosen = self.workers};
  for (message source; connection_take(&self.controller, &source)
                           ? handle(&self, source)
                           : poll_controller(&self, TICK_MS);) {
  }
  for (size_t at = 0; at < MOST_SIDES; at++)
    local_worker_close(&self.workers[at]);
  arena_free(&self.environments);
  connection_close(&self.controller);
}
