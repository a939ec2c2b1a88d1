/* Reads the bundle, and then answers each request: it lists the devices, runs a case, or
   describes a kernel. */
#include "worker/worker.h"

#include "base/progress.h"
#include "memory/memory.h"
#include "opencl/binary_cache.h"
#include "process/bundle.h"
#include "process/protocol.h"
#include "process/subprocess.h"
#include "worker/export_case.h"
#include "worker/measure.h"
#include "worker/read_signature.h"

#include <fcntl.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
  opened_bundle bundle;
  failure bundle_error;
  device_list devices; /* once a request has needed them */
  failure listing_error;
  measurer bench;
} worker;

static bool list_devices(worker *self, const char *library) {
  if (!self->devices.count && !self->listing_error.failed) {
    progress(STAGE_OPENING);
    library = library[0] ? library : getenv(LIBRARY_VARIABLE);
    devices_list(library && library[0] ? library : NULL, &self->devices, &self->listing_error);
  }
  return !self->listing_error.failed;
}

static device_summary summarise(const device *target) {
  const cls_device *facts = &target->facts;
  device_summary summary = {target->index,
                            .is_gpu = target->is_gpu,
                            .is_cpu = facts->is_cpu,
                            .shares_host_memory = target->shares_host_memory,
                            .compute_units = facts->compute_units,
                            .global_bytes = facts->global_bytes};
  _Static_assert(sizeof summary.name == sizeof target->name, "names are copied whole");
  memcpy(summary.name, target->name, sizeof summary.name);
  memcpy(summary.version, target->version, sizeof summary.version);
  memcpy(summary.driver, target->driver, sizeof summary.driver);
  memcpy(summary.platform, target->platform, sizeof summary.platform);
  for (cls_type type = CLS_FP16; type <= CLS_INT64; type++)
    summary.precisions |= device_computes_in(facts, type) ? CLS_BIT(type) : 0;
  for (memory_mode mode = 0; mode < MODE_COUNT; mode++)
    summary.modes |= memory_mode_missing(mode, target) ? 0 : UINT64_C(1) << mode;
  return summary;
}

static void answer_with_devices(worker *self, const worker_request *request, text *reply) {
  device_listing listing = {EXIT_BAD_INPUT, .error = self->bundle_error};
  if (!self->bundle_error.failed) {
    listing.fingerprint = self->bundle.suites ? suites_fingerprint(self->bundle.suites) : 0;
    listing.code = list_devices(self, request->library) ? EXIT_FINE : EXIT_NO_DEVICE;
    listing.error = self->listing_error;
  }
  for (size_t at = 0; at < self->devices.count; at++)
    *APPEND(listing.items, listing.count) = summarise(&self->devices.items[at]);
  put_listing(reply, &listing);
  free(listing.items);
}

/* NULL unless the device that the supervisor saw is still at its place in the list. */
static const device *find_device(worker *self, const worker_request *request) {
  const device_summary *wanted = &request->device;
  if (list_devices(self, request->library) && wanted->index < self->devices.count) {
    const device *found = &self->devices.items[wanted->index];
    if (strcmp(found->name, wanted->name) == 0 && strcmp(found->driver, wanted->driver) == 0)
      return found;
  }
  fail(&self->listing_error, "the device is no longer listed");
  return NULL;
}

static void answer_with_outcome(worker *self, const worker_request *request, text *reply) {
  const device *target = find_device(self, request);
  outcome result = outcome_new(&request->turn.item);
  if (target && request->turn.exports) {
    result = export_case(target, &request->turn);
  } else if (target) {
    result = measure_case(&self->bench, target, &request->turn);
  } else {
    outcome_stop(&result, STATUS_ERROR, "%s", self->listing_error.message);
    result.device_failed = true;
  }
  put_outcome(reply, &result);
  outcome_free(&result);
}

static void answer_with_signature(worker *self, const worker_request *request, text *reply) {
  const device *target = find_device(self, request);
  kernel_signature signature = {EXIT_NO_DEVICE, .error = self->listing_error};
  if (target)
    signature = read_signature(target, &request->turn.item, request->entry);
  put_signature(reply, &signature);
  free(signature.arguments);
}

static bool answer(worker *self, message source, text *reply) {
  worker_request request;
  progress(STAGE_HOST);
  if (!take_request(source, self->bundle.suites, &request))
    return false;
  if (request.kind == REQUEST_DEVICES) {
    answer_with_devices(self, &request, reply);
  } else if (self->bundle.suites && request.kind == REQUEST_SIGNATURE) {
    answer_with_signature(self, &request, reply);
  } else if (self->bundle.suites) {
    answer_with_outcome(self, &request, reply);
  } else {
    put_failure(reply, &(worker_failure){STATUS_CRASHED, false, .cause = self->bundle_error});
  }
  progress(STAGE_ANSWERING);
  return true;
}

static void serve_requests(worker *self, connection *link) {
  for (bool goes_on = true; goes_on;) {
    message source;
    text reply = {0};
    if (connection_take(link, &source)) {
      goes_on = answer(self, source, &reply);
      connection_send(link, &reply);
    } else {
      goes_on = !connection_has_ended(link);
      connection_poll(link, goes_on ? -1 : 0);
    }
    text_free(&reply);
  }
}

static bool attach_to_supervisor(void) {
  void *board =
      mmap(NULL, sizeof(progress_board), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_PROGRESS, 0);
  if (board == MAP_FAILED)
    return false;
  progress_attach(board);
  binary_cache_attach(WORKER_CACHE);
  /* Programs that a driver starts, such as a linker, must not hold the link open. */
  for (int descriptor = WORKER_REQUESTS; descriptor <= WORKER_PROGRAM; descriptor++)
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "runner");
  /* Drivers call setlocale. This thread's own locale overrides that, and keeps decimal points. */
  static locale_t plain;
  plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  uselocale(plain);
  return true;
}

exit_code worker_main(const cls_plugin *built_in) {
  if (!attach_to_supervisor()) {
    fputs("runner: " WORKER_ARGUMENT
          " is how a run starts its workers; it is not for use by hand\n",
          stderr);
    return EXIT_BAD_INPUT;
  }
  worker self = {0};
  progress(STAGE_HOST);
  bundle_open(&self.bundle, WORKER_BUNDLE, built_in, &self.bundle_error);
  connection link = connection_open(WORKER_REQUESTS, WORKER_REPLIES, -1);
  serve_requests(&self, &link);
  measurer_close(&self.bench);
  free(self.devices.items);
  connection_close(&link);
  bundle_close(&self.bundle);
  return EXIT_FINE;
}
