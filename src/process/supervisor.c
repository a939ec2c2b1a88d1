/* Sends requests to a local worker or to a target, and checks the replies. */
#include "process/supervisor.h"

#include "base/arena_format.h"
#include "base/files.h"
#include "base/interruption.h"
#include "chain/chain.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_FAILED_STARTS = 3, MOST_TIMEOUTS = 10, TICK_MS = 100 };

/* The files that a target dumped come before its reply. */
typedef struct {
  const char *folder; /* empty for none */
  failure error;
} fetched_dump;

static void save_dumped_file(message source, fetched_dump *dump) {
  take_number(&source);
  size_t length = 0;
  const char *name = take_string(&source), *problem = take_string(&source);
  const char *bytes = take_bytes(&source, &length);
  if (source.is_damaged || !dump->folder[0] || strchr(name, '/'))
    problem = "the message is damaged";
  arena pool = {0};
  if (problem[0])
    fail(&dump->error, "cannot fetch the dump of %s: %s", name, problem);
  else if (!folder_create(dump->folder) ||
           !file_replace(arena_format(&pool, "%s/%s", dump->folder, name), bytes, length))
    fail(&dump->error, "cannot write %s/%s: %s", dump->folder, name, strerror(errno));
  arena_free(&pool);
}

/* All of a target's sides share its link. */
static void send_to_target(supervisor *self, const text *body) {
  text choice = {0};
  put_count(&choice, SERVE_CHOOSE_SIDE);
  put_count(&choice, self->side.index);
  put_strings(&choice, self->side.environment);
  connection_send(self->target, &choice);
  connection_send(self->target, body);
  text_free(&choice);
}

static void ask_target(supervisor *self, const text *request, text *reply, fetched_dump *dump) {
  send_to_target(self, request);
  while (!interruption() && !self->is_lost) {
    message taken;
    if (!connection_take(self->target, &taken)) {
      self->is_lost = connection_has_ended(self->target);
      connection_poll(self->target, self->is_lost ? 0 : TICK_MS);
      if (self->local.on_idle.call)
        self->local.on_idle.call(self->local.on_idle.context);
    } else if (message_kind_of(taken) == SERVE_DUMPED_FILE) {
      save_dumped_file(taken, dump);
    } else {
      text_add_bytes(reply, taken.next, taken.left);
      return;
    }
  }
}

/* The reply lasts as long as `bytes`. */
static message ask(supervisor *self, worker_request *request, text *bytes, fetched_dump *dump) {
  text body = {0};
  request->library = self->library ? self->library : "";
  put_request(&body, request);
  if (self->target)
    ask_target(self, &body, bytes, dump);
  else
    local_worker_ask(&self->local, &body, request->timeout, bytes);
  text_free(&body);
  return (message){text_string(bytes), bytes->length, false};
}

/* Why a reply is not the one that was expected. */
static worker_failure failure_in(message reply) {
  worker_failure failed;
  if (!take_failure(reply, &failed)) {
    failed = (worker_failure){STATUS_CRASHED, .had_device = true};
    fail(&failed.cause, "the worker sent a damaged message");
  }
  return failed;
}

device_listing supervisor_list_devices(supervisor *self) {
  text bytes = {0};
  worker_request request = {REQUEST_DEVICES, .timeout = 60};
  message reply = ask(self, &request, &bytes, &(fetched_dump){.folder = ""});
  device_listing listing;
  if (!take_listing(reply, &listing)) {
    free(listing.items);
    listing = (device_listing){.code = EXIT_NO_DEVICE};
    if (self->is_lost)
      fail(&listing.error, "the connection ended before the run began");
    fail(&listing.error, "cannot list the OpenCL devices: %s",
         interruption() ? "interrupted" : failure_in(reply).cause.message);
  }
  text_free(&bytes);
  return listing;
}

void supervisor_use_device(supervisor *self, const device_summary *device) {
  if (self->last_benchmark)
    supervisor_stop_worker(self);
  if (self->device != device)
    self->picks = (pick_history){0};
  self->device = device;
  self->failed_starts = self->timeouts = 0;
}

void supervisor_learn_picks(supervisor *self, const pick_history *picks) {
  if (picks->count > self->picks.count && !self->picks.is_closed)
    self->picks = *picks;
}

kernel_signature supervisor_read_signature(supervisor *self, const bench_case *item,
                                           const char *entry) {
  text bytes = {0};
  worker_request request = {REQUEST_SIGNATURE, item->settings.timeout, .device = *self->device,
                            .turn = {*item, .dump_folder = ""}, .entry = entry};
  message reply = ask(self, &request, &bytes, &(fetched_dump){.folder = ""});
  kernel_signature signature;
  if (!take_signature(reply, &signature)) {
    free(signature.arguments);
    signature = (kernel_signature){.code = EXIT_CASE_FAILED};
    fail(&signature.error, "cannot read the kernel's signature: %s",
         interruption()  ? "interrupted"
         : self->is_lost ? "the connection ended"
                         : failure_in(reply).cause.message);
  }
  text_free(&bytes);
  return signature;
}

static outcome ask_for_turn(supervisor *self, const case_turn *turn) {
  const bench_case *item = &turn->item;
  worker_request request = {REQUEST_MEASURE, item->settings.timeout, .device = *self->device,
                            .turn = *turn};
  request.turn.picks = self->picks;
  if (self->target && turn->dump_folder[0])
    request.turn.dump_folder = SERVE_DUMP_FOLDER;
  text bytes = {0};
  fetched_dump dump = {.folder = turn->dump_folder};
  message reply = ask(self, &request, &bytes, &dump);
  outcome result;
  if (!take_outcome(reply, item->benchmark, &result)) {
    worker_failure failed = failure_in(reply);
    outcome_free(&result);
    result = outcome_new(item);
    outcome_stop(&result, failed.status, "%s", failed.cause.message);
    result.device_failed = !failed.had_device;
    self->picks.is_closed |= failed.was_picking;
  }
  supervisor_learn_picks(self, &result.picks);
  if (dump.error.failed)
    result.dump_error = dump.error;
  text_free(&bytes);
  return result;
}

/* A case that fails while it times candidates gets a second chance without them. */
static outcome measure(supervisor *self, const case_turn *turn) {
  bool could_pick = !self->picks.is_closed;
  outcome first = ask_for_turn(self, turn);
  if (!could_pick || !self->picks.is_closed || interruption())
    return first;
  outcome second = ask_for_turn(self, turn);
  outcome_warn(&second, "this run times no more shapes, since in one of them %s%s",
               first.status == STATUS_TIMEOUT ? "there was " : "", first.reason);
  outcome_free(&first);
  return second;
}

bool supervisor_run(supervisor *self, const case_turn *turn, outcome *result) {
  const bench_case *item = &turn->item;
  if (item->skip_reason[0]) {
    *result = outcome_new(item);
    outcome_stop(result, STATUS_SKIPPED, "%s", item->skip_reason);
    return !interruption();
  }
  /* A user's kernel may have written where no guard lies, and that must not harm the next one. */
  const cls_benchmark *last = self->last_benchmark;
  if (last && last != item->benchmark && runs_users_kernel(last))
    supervisor_stop_worker(self);
  self->last_benchmark = item->benchmark;
  *result = measure(self, turn);
  /* A terminal sends Ctrl-C to the worker too, which then seems to have crashed. */
  if (interruption() || self->is_lost) {
    outcome_free(result);
    return false;
  }
  if (result->status == STATUS_SKIPPED)
    return true;
  self->failed_starts = result->device_failed ? self->failed_starts + 1 : 0;
  self->timeouts =
      result->status == STATUS_TIMEOUT && !self->forgives_timeouts ? self->timeouts + 1 : 0;
  /* After a watchdog or a stray write, nothing in the old process can be trusted. */
  if (result->status != STATUS_OK) {
    supervisor_stop_worker(self);
    self->last_error.failed = false;
    fail(&self->last_error, "%s", result->reason);
  }
  return true;
}

bool supervisor_has_given_up(const supervisor *self) {
  return self->failed_starts >= MOST_FAILED_STARTS || self->timeouts >= MOST_TIMEOUTS;
}

void supervisor_stop_worker(supervisor *self) {
  self->last_benchmark = NULL;
  if (self->target) {
    text body = {0};
    put_count(&body, SERVE_STOP_WORKER);
    send_to_target(self, &body);
    text_free(&body);
  } else {
    local_worker_stop(&self->local);
  }
}
