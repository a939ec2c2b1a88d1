/* Writes each buffer as a .npy file. */
#include "worker/dump.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/files.h"

#include <errno.h>

/* NumPy has no complex half, so those are widened. */
static cls_type dumped_type(const cls_buffer *spec) {
  return spec->is_complex ? cls_arithmetic_type(spec->type) : spec->type;
}

static void write_header(FILE *file, const char *path, const cls_buffer *spec) {
  npy_header header = {dumped_type(spec), spec->is_complex, .rank = buffer_rank(spec)};
  memcpy(header.shape, spec->shape, sizeof spec->shape);
  npy_write_header(file, path, &header);
}

static void write_data(FILE *file, const planned_buffer *buffer, const void *data) {
  if (dumped_type(&buffer->spec) == buffer->spec.type) {
    fwrite(data, 1, (size_t)buffer->bytes, file);
    return;
  }
  double values[CLS_BLOCK];
  float widened[CLS_BLOCK];
  for (uint64_t first = 0; first < buffer->count; first += CLS_BLOCK) {
    size_t count = cls_block_length(first, buffer->count);
    elements_load(buffer->spec.type, data, (size_t)first, count, values);
    elements_store(CLS_FP32, widened, 0, count, values);
    fwrite(widened, sizeof *widened, count, file);
  }
}

static void write_array(const planned_buffer *buffer, const void *data, const char *start,
                        const char *suffix, failure *error) {
  text path = {0};
  text_format(&path, "%s%s%s.npy", start, buffer->spec.name, suffix);
  FILE *file = fopen(text_string(&path), "wb");
  bool written = file != NULL;
  if (file) {
    write_header(file, text_string(&path), &buffer->spec);
    write_data(file, buffer, data);
    written = !ferror(file);
    written = fclose(file) == 0 && written;
  }
  if (!written) {
    fail(error, "cannot write %s: %s", text_string(&path), strerror(errno));
    if (file)
      remove(text_string(&path));
  }
  text_free(&path);
}

bool dump_buffers(const job *plan, const char *folder, const char *stage, failure *error) {
  if (!folder_create(folder))
    return fail(error, "cannot create %s: %s", folder, strerror(errno));
  arena pool = {0};
  const char *start = arena_format(&pool, "%s/%s%s", folder, stage ? stage : "", stage ? "." : "");
  for (size_t at = 0; at < plan->buffer_count; at++) {
    const planned_buffer *buffer = &plan->buffers[at];
    if (buffer->generated && role_is_public(buffer->spec.role))
      write_array(buffer, buffer->generated, start, "", error);
    if (buffer->produced)
      write_array(buffer, buffer->produced, start, buffer->generated ? ".out" : "", error);
    for (size_t each = 0; each < buffer_part_count(buffer); each++) {
      const planned_buffer *part = buffer_part(buffer, each);
      if (part->expected && part->tally.seen_count == part->count)
        write_array(part, part->expected, start, ".expected", error);
    }
  }
  arena_free(&pool);
  return !error->failed;
}
