/* Both ends of the channel between supervisor and worker. The worker first answers that the device
   is open; then each request gets its findings, samples and log. */
#include "process/supervisor.h"

#include "base/files.h"
#include "base/interruption.h"
#include "custom/kernel.h"
#include "execute/capacity.h"
#include "worker/measure.h"

enum { MOST_FAILED_STARTS = 3, MOST_TIMEOUTS = 10, LONGEST_LOG = 64 << 20 };

typedef struct {
  bench_case item;
  size_t dump_row;
} request;

static bool answer(int channel, outcome *result) {
  result->found.log_length = result->log.length;
  return descriptor_write(channel, &result->found, sizeof result->found) &&
         descriptor_write(channel, result->samples, result->found.sample_count * sizeof(sample)) &&
         descriptor_write(channel, result->log.bytes, result->log.length);
}

static void serve(int channel, void *context) {
  const supervisor *parent = context;
  measurer self;
  measurer_open(&self, parent->library, parent->device_index, parent->device);
  request asked;
  bool is_connected = descriptor_write(channel, "", 1);
  while (is_connected && channel_read(channel, &asked, sizeof asked)) {
    text folder = {0};
    if (parent->dump_root && asked.dump_row)
      text_format(&folder, "%s/%zu", parent->dump_root, asked.dump_row);
    outcome result = measure_case(&self, &asked.item, folder.bytes);
    is_connected = answer(channel, &result);
    outcome_free(&result);
    text_free(&folder);
  }
  measurer_close(&self);
}

static child_state start_worker(supervisor *self, double timeout, failure *error) {
  char ready = 0;
  return child_start(&self->worker, serve, self, error)
             ? child_receive(&self->worker, &ready, 1, timeout, error)
             : CHILD_DIED;
}

static child_state ask(supervisor *self, const request *asked, outcome *result, failure *error) {
  child *worker = &self->worker;
  double timeout = asked->item.settings.timeout;
  descriptor_write(worker->channel, asked, sizeof *asked); /* a dead worker shows in the reading */
  findings found;
  child_state state = child_receive(worker, &found, sizeof found, timeout, error);
  if (state != CHILD_ANSWERED)
    return state;
  if (found.sample_count > MAX_ITERATIONS || found.log_length > LONGEST_LOG ||
      found.status >= STATUS_COUNT) {
    fail(error, "the worker's answer is damaged");
    return CHILD_DIED;
  }
  result->found = found;
  result->samples = heap_allocate(found.sample_count, sizeof(sample));
  result->log = (text){heap_allocate(found.log_length + 1, 1), found.log_length, found.log_length};
  state =
      child_receive(worker, result->samples, found.sample_count * sizeof(sample), timeout, error);
  return state == CHILD_ANSWERED
             ? child_receive(worker, result->log.bytes, found.log_length, timeout, error)
             : state;
}

bool supervisor_run(supervisor *self, const bench_case *item, size_t dump_row, outcome *result) {
  *result = outcome_new(item);
  const char *obstacle =
      item->skip_reason[0] ? item->skip_reason : case_unsupported(item, self->device);
  if (obstacle) {
    outcome_stop(result, STATUS_SKIPPED, "%s", obstacle);
    return !interruption();
  }
  /* A user's kernel may have written where no guard lies, and that must not harm the next one. */
  const cls_benchmark *last = self->last_benchmark;
  if (last && last != item->benchmark && benchmark_is_custom(last))
    supervisor_rest(self);
  self->last_benchmark = item->benchmark;
  failure error = {0};
  child_state state =
      self->worker.process ? CHILD_ANSWERED : start_worker(self, item->settings.timeout, &error);
  if (state == CHILD_ANSWERED)
    state = ask(self, &(request){*item, dump_row}, result, &error);
  else
    result->found.device_failed = true;
  if (state == CHILD_INTERRUPTED) {
    outcome_free(result);
    return false;
  }
  if (state != CHILD_ANSWERED)
    outcome_stop(result, state == CHILD_STALLED ? STATUS_TIMEOUT : STATUS_CRASHED, "%s",
                 error.message);
  row_status status = result->found.status;
  self->failed_starts = result->found.device_failed ? self->failed_starts + 1 : 0;
  self->timeouts = status == STATUS_TIMEOUT ? self->timeouts + 1 : 0;
  /* After a watchdog or a stray write, nothing in the old process can be trusted. */
  if (status != STATUS_OK && status != STATUS_SKIPPED) {
    supervisor_rest(self);
    self->last_error.failed = false;
    fail(&self->last_error, "%s", result->found.reason);
  }
  return true;
}

bool supervisor_has_given_up(const supervisor *self) {
  return self->failed_starts >= MOST_FAILED_STARTS || self->timeouts >= MOST_TIMEOUTS;
}

void supervisor_rest(supervisor *self) {
  child_stop(&self->worker);
}
