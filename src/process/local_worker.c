/* Waits for a worker's reply while it reads the progress that the worker shows in shared memory. */
#include "process/local_worker.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/interruption.h"
#include "process/protocol.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100 };
static const double closing_seconds = 2;
/* Waking a GPU can take many seconds, however short the cases are. */
static const double opening_seconds = 60;

static bool start(local_worker *self, failure *error) {
  static const progress_board blank;
  self->cache = self->cache ? self->cache : anonymous_file(0);
  int file = anonymous_file(sizeof blank);
  void *board = MAP_FAILED;
  if (file >= 0 && descriptor_write(file, &blank, sizeof blank))
    board = mmap(NULL, sizeof blank, PROT_READ, MAP_SHARED, file, 0);
  if (board == MAP_FAILED) {
    fail(error, "cannot start a worker: %s", strerror(errno));
  } else if (subprocess_start_worker(&self->process, file, self->bundle, self->cache,
                                     self->environment, error)) {
    self->board = board;
  } else {
    connection_close(&self->process.link);
    munmap(board, sizeof blank);
  }
  if (file >= 0)
    close(file);
  return self->board != NULL;
}

static void stop_within(local_worker *self, double seconds) {
  if (!self->board)
    return;
  subprocess_stop(&self->process, interruption() ? 0 : seconds);
  connection_close(&self->process.link);
  munmap(self->board, sizeof *self->board);
  self->board = NULL;
}

void local_worker_stop(local_worker *self) {
  stop_within(self, closing_seconds);
}

/* From now on, every worker compiles from source. */
static void drop_cache(local_worker *self) {
  if (self->cache > 0)
    close(self->cache);
  self->cache = -1;
}

void local_worker_close(local_worker *self) {
  local_worker_stop(self);
  drop_cache(self);
}

/* Ends a worker that gave no reply. `stalled_for` is 0 unless it stalled. */
static worker_failure give_up(local_worker *self, double stalled_for) {
  worker_failure failed = {stalled_for > 0 ? STATUS_TIMEOUT : STATUS_CRASHED,
                           .had_device = atomic_load(&self->board->has_device),
                           .was_picking = atomic_load(&self->board->is_picking)};
  unsigned last_stage = atomic_load(&self->board->stage);
  const char *activity = stage_name(last_stage);
  bool sent_garbage = self->process.link.is_damaged;
  stop_within(self, stalled_for > 0 || sent_garbage ? 0 : closing_seconds);
  if (last_stage == STAGE_LOADING_BINARY)
    drop_cache(self);
  int status = self->process.status;
  if (stalled_for > 0)
    fail(&failed.cause, "no progress for %gs while %s", stalled_for, activity);
  else if (sent_garbage)
    fail(&failed.cause, "the worker sent a damaged message while %s", activity);
  else if (WIFSIGNALED(status))
    fail(&failed.cause, "the worker died of signal %d (%s) while %s", WTERMSIG(status),
         strsignal(WTERMSIG(status)), activity);
  else
    fail(&failed.cause, "the worker exited with code %d while %s", WEXITSTATUS(status), activity);
  return failed;
}

static bool await_reply(local_worker *self, double timeout, message *reply,
                        worker_failure *failed) {
  connection *link = &self->process.link;
  unsigned steps = atomic_load(&self->board->steps);
  double quiet = 0, last = clock_seconds(), stalled_for = 0;
  while (!connection_take(link, reply)) {
    /* Asked before the poll, so that all which a dead worker wrote is read first. */
    bool was_dead = subprocess_is_dead(&self->process);
    bool is_over = interruption() || connection_has_ended(link) || stalled_for > 0;
    if (!is_over && connection_poll(link, TICK_MS))
      continue;
    if (is_over || was_dead) {
      *failed = give_up(self, stalled_for);
      return false;
    }
    double now = clock_seconds();
    quiet += fmin(now - last, 0.5); /* time spent suspended, as by Ctrl-Z, hardly counts */
    last = now;
    unsigned before = steps, activity = atomic_load(&self->board->stage);
    steps = atomic_load(&self->board->steps);
    if (steps != before || activity == STAGE_HOST)
      quiet = 0;
    double allowed = activity == STAGE_OPENING ? fmax(timeout, opening_seconds) : timeout;
    stalled_for = quiet >= allowed ? allowed : 0;
    if (self->on_idle.call)
      self->on_idle.call(self->on_idle.context);
  }
  return true;
}

static bool try_request(local_worker *self, const text *request, double timeout, message *answer,
                        worker_failure *failed) {
  *failed = (worker_failure){.status = STATUS_CRASHED};
  if (!self->board && !start(self, &failed->cause))
    return false;
  connection_send(&self->process.link, request);
  return await_reply(self, timeout, answer, failed);
}

void local_worker_ask(local_worker *self, const text *request, double timeout, text *reply) {
  worker_failure failed;
  message answer;
  bool had_cache = self->cache >= 0;
  bool answered = try_request(self, request, timeout, &answer, &failed);
  /* A driver that fails on its own binaries has lost its cache, but may still compile. */
  if (!answered && had_cache && self->cache < 0 && !interruption())
    answered = try_request(self, request, timeout, &answer, &failed);
  if (answered)
    text_add_bytes(reply, answer.next, answer.left);
  else
    put_failure(reply, &failed);
}
