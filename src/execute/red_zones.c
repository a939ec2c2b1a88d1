/* Each buffer becomes a sub-buffer of a larger one, as only that allows guard bytes before its
   start. Timed runs do without, since that is not how programs allocate in the modes that are being
   compared. */
#include "execute/red_zones.h"

#include "base/progress.h"
#include "execute/buffers.h"
#include "verify/generate.h"

/* A row of a large image, and a multiple of any device's alignment. */
enum { RED_ZONE_BYTES = 64 << 10 };

static size_t red_zone_offset(const live_buffer *live, bool is_behind) {
  return is_behind ? RED_ZONE_BYTES + live->memory.bytes : 0;
}

static bool surround(execution *run, size_t index) {
  live_buffer *live = &run->buffers[index];
  cl_mem whole = cl.CreateBuffer(run->session->context, CL_MEM_READ_WRITE,
                                 red_zone_offset(live, true) + RED_ZONE_BYTES, NULL, NULL);
  cl_buffer_region middle = {RED_ZONE_BYTES, live->memory.bytes};
  cl_mem inner =
      whole ? cl.CreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &middle, NULL) : NULL;
  if (!inner) {
    if (whole)
      cl.ReleaseMemObject(whole);
    return true;
  }
  cl.ReleaseMemObject(live->memory.object);
  live->memory.object = inner;
  live->with_red_zones = whole;
  char pattern[RED_ZONE_BYTES];
  poison(pattern, sizeof pattern, (unsigned)index);
  for (int side = 0; side < 2; side++)
    if (!OPENCL(&run->job->stop, EnqueueWriteBuffer, run->session->queue, whole, CL_TRUE,
                red_zone_offset(live, side), sizeof pattern, pattern, 0, NULL, NULL))
      return false;
  return true;
}

bool red_zones_add(execution *run) {
  for (size_t at = 0; at < run->job->buffer_count && cl.CreateSubBuffer && guards_are_on(); at++) {
    progress(STAGE_TRANSFERRING);
    if (!run->job->buffers[at].spec.is_image && !surround(run, at))
      return false;
  }
  return true;
}

bool red_zones_check(execution *run) {
  job *plan = run->job;
  char intact[RED_ZONE_BYTES], found[RED_ZONE_BYTES];
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const live_buffer *live = &run->buffers[at];
    poison(intact, sizeof intact, (unsigned)at);
    for (int side = 0; side < 2 && live->with_red_zones; side++) {
      progress(STAGE_TRANSFERRING);
      if (!OPENCL(&plan->stop, EnqueueReadBuffer, run->session->queue, live->with_red_zones,
                  CL_TRUE, red_zone_offset(live, side), sizeof found, found, 0, NULL, NULL))
        return false;
      if (memcmp(found, intact, sizeof found) != 0)
        fail(&plan->checked.mismatch, "a kernel wrote %s of %s",
             side ? "past the end" : "before the start", plan->buffers[at].spec.name);
    }
  }
  return true;
}
