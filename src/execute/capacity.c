/* Checks a case against the device's limits and the free memory before anything is allocated,
   because Android kills a process that takes too much memory. */
#include "execute/capacity.h"

#include "base/system_files.h"
#include "execute/buffers.h"

#include <inttypes.h>

const char *case_unsupported(const bench_case *item, const device *target) {
  const cls_device *facts = &target->facts;
  if (!facts->compute_units || !facts->max_group_size || !facts->max_buffer_bytes ||
      !facts->global_bytes)
    return "the driver reports a limit of zero for compute units, group size or memory";
  const char *lack = memory_mode_missing(item->memory, target);
  return lack ? lack : device_lacks_type(facts, item->precision);
}

static bool launch_fits(job *plan, const cls_kernel_call *call, const device *target) {
  uint64_t items = 1, local_bytes = 0;
  for (size_t axis = 0; axis < 3; axis++) {
    uint64_t extent = cls_max(1, call->range.group[axis]);
    items *= extent;
    if (items > target->facts.max_group_size)
      return job_skip(plan,
                      "the groups of %s are past the device's limit of %" PRIu64 " work-items",
                      call->entry, target->facts.max_group_size);
    if (extent > target->facts.max_group_extents[axis])
      return job_skip(plan,
                      "the groups of %s have %" PRIu64 " work-items in dimension %zu, where the "
                      "device's limit is %" PRIu64,
                      call->entry, extent, axis, target->facts.max_group_extents[axis]);
    if (call->range.global[axis] > SIZE_MAX - extent)
      return job_skip(plan, "%s has more work-items than this host can count", call->entry);
  }
  for (size_t at = 0; at < call->argument_count; at++)
    if (call->arguments[at].kind == CLS_ARGUMENT_LOCAL)
      local_bytes += (uint64_t)call->arguments[at].value;
  return job_within(plan, call->entry, local_bytes, target->facts.local_bytes,
                    "local memory holds");
}

static bool image_fits(const execution *run, const planned_buffer *buffer) {
  image_spec image = buffer_image_spec(buffer);
  memory_mode mode = buffer_mode(run, buffer);
  text lack = {0};
  if (image_is_supported(run->session, &image, &lack) && !memory_mode_holds_images(mode))
    text_format(&lack,
                memory_mode_has_objects(mode)
                    ? "the runner imports only buffers in %s memory, and no images"
                    : "an image cannot be in %s memory",
                mode_names[mode]);
  bool fits = !lack.length || job_skip(run->job, "%s", text_string(&lack));
  text_free(&lack);
  return fits;
}

/* Whether the memory mode serves a library's step, and the driver's own copies. */
static bool commands_fit(job *plan, const device *target) {
  if (plan->stage_count && job_calls_library(plan) && target->facts.version < 120)
    return job_skip(plan, "timing a library within a chain needs OpenCL 1.2");
  if (job_calls_library(plan) && !memory_mode_has_objects(plan->item->memory))
    return job_skip(plan, "the library takes buffer objects, not SVM or USM pointers");
  bool has_commands = job_calls_library(plan);
  for (size_t at = 0; at < plan->launch_count; at++)
    has_commands |=
        !plan->launches[at].call.entry && !plan->buffers[plan->launches[at].to].stays_on_device;
  const char *refusal =
      has_commands ? memory_mode_refuses_commands(plan->item->memory, target) : NULL;
  return !refusal || job_skip(plan, "%s", refusal);
}

bool plan_fits(const execution *run) {
  job *plan = run->job;
  const device *target = run->session->device;
  const cls_device *facts = &target->facts;
  uint64_t total = 0;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    const char *lack = device_lacks_type(facts, buffer->spec.type);
    if (lack)
      return job_skip(plan, "%s", lack);
    if (buffer->spec.is_image && !image_fits(run, buffer))
      return false;
    if (!job_within(plan, buffer->spec.name, buffer->bytes,
                    cls_min(facts->max_buffer_bytes, SIZE_MAX / 2), "the largest buffer here is"))
      return false;
    total += buffer->bytes;
  }
  if (job_has_wide_indices(plan) && !facts->has_int64)
    return job_skip(plan, "the size needs 64-bit indices, which the device lacks");
  if (!commands_fit(plan, target))
    return false;
  for (size_t at = 0; at < plan->launch_count; at++)
    if (plan->launches[at].call.entry && !launch_fits(plan, &plan->launches[at].call, target))
      return false;
  return job_within(plan, "the case", total * cls_max(1, plan->item->in_flight),
                    facts->global_bytes, "the device's memory is");
}

bool memory_suffices(execution *run) {
  job *plan = run->job;
  bool is_shared = run->session->device->shares_host_memory;
  uint64_t host = 0, on_device = 0;
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    if (run->buffers[at].memory.strategy)
      continue;
    /* Where the device has memory of its own, a mapping is a copy on the host too. */
    bool is_in_place = mode_is_in_place[buffer_mode(run, buffer)];
    host += buffer_is_generated(buffer) && !run->buffers[at].master ? buffer->bytes : 0;
    if (case_runs_frames(run->item) && role_is_uploaded(buffer->spec.role))
      host += run->buffers[at].other_master ? 0 : buffer->bytes;
    host += is_in_place && is_shared ? 0 : buffer->bytes;
    on_device += buffer->bytes;
  }
  uint64_t needed = host + (is_shared ? on_device : 0);
  text what = {0};
  text_add(&what, "the case, with ");
  text_add_byte_count(&what, host);
  text_add(&what, " on the host and ");
  text_add_byte_count(&what, on_device);
  text_add(&what, " on the device,");
  bool suffices = job_within(plan, text_string(&what), needed, system_free_memory(),
                             "the host's free memory is");
  text_free(&what);
  return suffices;
}
