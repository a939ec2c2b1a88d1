/* Puts the program together from the templates, the case's tables, and its memory mode. */
#include "repro/repro.h"

#include "repro/case_header.h"

#include <inttypes.h>

/* Each mode's template defines allocate, to_host and to_device. The imports have none. */
static const struct {
  const char *template, *placement, *definition;
} modes[MODE_COUNT] = {
    [MODE_COPY] = {"copied.h", "0", "IS_PINNED false"},
    [MODE_PINNED] = {"copied.h", "0", "IS_PINNED true"},
    [MODE_MAP] = {"mapped.h", "0", NULL},
    [MODE_UMA] = {"mapped.h", "CL_MEM_ALLOC_HOST_PTR", NULL},
    [MODE_HOSTPTR] = {"mapped.h", "CL_MEM_USE_HOST_PTR", NULL},
    [MODE_SVM] = {"svm.h", "0", "SVM_LEVEL CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"},
    [MODE_SVM_FINE] = {"svm.h", "0", "SVM_LEVEL CL_DEVICE_SVM_FINE_GRAIN_BUFFER"},
    [MODE_SVM_SYSTEM] = {"svm.h", "0", "SVM_LEVEL CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"},
    [MODE_USM_HOST] = {"usm.h", "0", "USM_KIND CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL"},
    [MODE_USM_SHARED] = {"usm.h", "0",
                         "USM_KIND CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL"},
    [MODE_USM_DEVICE] = {"usm.h", "0", "USM_KIND CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL"},
};

bool repro_is_possible(job *plan) {
  const bench_case *item = plan->item;
  if (plan->stage_count)
    return fail(&plan->stop,
                "what is right for a chain's later stages depends on the device. Export one stage "
                "instead: as an entry of its own, with its arrays from --dump under inputs");
  if (plan->step.enqueue)
    return fail(&plan->stop, "the variant %s calls a library, whose kernels are its own",
                item->variant);
  if (case_runs_frames(item))
    return fail(
        &plan->stop,
        "an exported program runs one iteration at a time: add --set in_flight=1 --set rate=none");
  if (!modes[item->memory].template)
    return fail(&plan->stop,
                "export writes no program that imports memory, as %s does; choose another mode",
                mode_names[item->memory]);
  if (case_uses_images(plan) && plan->device.version < 120)
    return fail(&plan->stop, "an exported program needs OpenCL 1.2 for its images");
  return plan->launch_count || fail(&plan->stop, "it launches nothing");
}

static void write_memory_mode(repro_folder folder, const job *plan) {
  memory_mode mode = plan->item->memory;
  text code = {0};
  text_format(&code, "/* The memory mode: %s. */\n", mode_names[mode]);
  text_format(&code, "#define PLACEMENT %s\n", modes[mode].placement);
  text_format(&code, "#define BLOCKING %s\n", plan->work.non_blocking ? "CL_FALSE" : "CL_TRUE");
  text_format(&code, "#define MAP_TO_WRITE %s\n",
              plan->device.version >= 120 ? "CL_MAP_WRITE_INVALIDATE_REGION" : "CL_MAP_WRITE");
  if (modes[mode].definition)
    text_format(&code, "#define %s\n", modes[mode].definition);
  text_add(&code, "\n");
  repro_add_template(&code, modes[mode].template);
  repro_write_text(folder, "buffers.h", &code);
}

/* Whether the expected values come from the very kernel that they would check. */
static bool is_own_reference(const job *plan) {
  return plan->needs_reference && strcmp(plan->method, "none") == 0;
}

static void describe_reference(text *note, const job *plan) {
  if (is_own_reference(plan)) {
    text_add(note, "The reference is the kernel itself, so the output is unverified.\n");
  } else if (strcmp(plan->method, "unoptimized") == 0) {
    text_add(note, "The reference is the same source, built with -cl-opt-disable.\n");
  } else if (strncmp(plan->method, "device:", strlen("device:")) == 0) {
    text_add(note, "The reference ran on ");
    text_add_printable(note, plan->method + strlen("device:"));
    text_add(note, ".\n");
  }
}

/* Returns whether every element of the output is checked. */
static bool describe_check(text *note, const planned_buffer *buffer, const expectation *expected) {
  uint64_t known = expected->bytes ? buffer->count : expected->known;
  text_add(note, "  ");
  text_add_printable(note, buffer->spec.name);
  text_format(note, ": %" PRIu64 " of %" PRIu64 " elements", known, buffer->count);
  if (expected->from_device)
    text_format(note,
                "; %" PRIu64 " of them against this device's own output, within %.3g.\n"
                "    That output passed the host's check by norms or projections.\n",
                expected->from_device, expected->device_bound);
  else if (!known)
    text_add(note, ".\n");
  else
    text_format(note, ", against %s.\n",
                buffer->from_reference ? "the suite's reference" : "values from the host");
  if (expectation_needs_device(expected, buffer))
    text_add(note, "    The rest need only be finite. An export from a device on which the case\n"
                   "    passes checks them all.\n");
  return known == buffer->count;
}

/* Returns what the program prints if it finds nothing wrong. */
static const char *write_readme(repro_folder folder, const job *plan, const expectation *expected,
                                const char *why_unchecked) {
  text note = {0};
  bool is_complete = true;
  text_add(&note, expected ? "Checked:\n" : "The output is unverified, so this only times it: ");
  if (!expected) {
    text_add_printable(&note, why_unchecked);
    text_add(&note, ".\n");
  }
  for (size_t at = 0; expected && at < plan->buffer_count; at++)
    for (size_t each = 0; each < buffer_part_count(&plan->buffers[at]); each++)
      if (role_is_checked(plan->buffers[at].spec.role))
        is_complete &= describe_check(&note, buffer_part(&plan->buffers[at], each),
                                      expectation_part(&expected[at], each));
  if (expected)
    describe_reference(&note, plan);
  if (plan->public.exact)
    text_add(&note, "The inputs are all -1, 0 or 1, so that the sums have no rounding error.\n");
  if (plan->item->settings.cache == CACHE_COLD)
    text_add(&note, "Unlike the case, this does not empty the caches between iterations.\n");
  repro_write_text(folder, "README", &note);
  if (!expected)
    return "unverified: the output is not checked";
  if (is_own_reference(plan))
    return "unverified: the output only agrees with an earlier run of the kernel";
  return is_complete ? "ok: the output is right" : "ok: the checked part of the output is right";
}

static void copy_template(repro_folder folder, const char *name) {
  text contents = {0};
  repro_add_template(&contents, name);
  repro_write_text(folder, name, &contents);
}

void repro_write(repro_folder folder, const execution *run, const expectation *expected,
                 const char *why_unchecked) {
  const char *verdict = write_readme(folder, run->job, expected, why_unchecked);
  write_case_header(folder, run, expected, verdict);
  write_memory_mode(folder, run->job);
  copy_template(folder, "common.h");
  copy_template(folder, "check.h");
  if (case_uses_images(run->job))
    copy_template(folder, "images.h");
  copy_template(folder, "repro.c");
  if (!run->job->stop.failed)
    copy_template(folder, "Makefile");
}
