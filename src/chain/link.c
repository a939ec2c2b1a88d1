/* Two buffers fit if they hold the same type, in shapes that agree. Nothing is ever converted
   or rearranged between stages. */
#include "chain/link.h"

#include "base/elements.h"
#include "base/pixels.h"

#include <inttypes.h>

/* A shape without its extents of 1. */
typedef struct {
  uint64_t extents[5];
  size_t rank;
} outline;

static planned_buffer *first_of(const job *plan, cls_role role, cls_role other_role) {
  for (planned_buffer *each = plan->buffers; each < plan->buffers + plan->buffer_count; each++)
    if (each->spec.role == role || each->spec.role == other_role)
      return each;
  return NULL;
}

planned_buffer *stage_input(const job *plan) {
  return first_of(plan, CLS_INPUT, CLS_IN_OUT);
}

planned_buffer *stage_output(const job *plan) {
  planned_buffer *output = first_of(plan, CLS_OUTPUT, CLS_OUTPUT);
  return output ? output : first_of(plan, CLS_IN_OUT, CLS_IN_OUT);
}

/* With `joins_lanes`, a row of vectors counts as a longer row of numbers. */
static outline outline_of(const planned_buffer *buffer, bool joins_lanes) {
  outline found = {0};
  size_t rank = buffer_rank(&buffer->spec);
  for (size_t axis = 0; axis < rank; axis++) {
    uint64_t extent = buffer->spec.shape[axis];
    if (joins_lanes && buffer->has_lanes && axis == rank - 1 && found.rank)
      found.extents[found.rank - 1] *= extent;
    else if (extent > 1)
      found.extents[found.rank++] = extent;
  }
  if (buffer->spec.is_complex)
    found.extents[found.rank++] = 2;
  return found;
}

/* Whether joining some neighbouring extents of `fine` gives `coarse`. Both have one length. */
static bool joins_into(outline fine, outline coarse) {
  size_t next = 0;
  for (size_t axis = 0; axis < coarse.rank; axis++) {
    uint64_t joined = 1;
    while (joined < coarse.extents[axis] && next < fine.rank)
      joined *= fine.extents[next++];
    if (joined != coarse.extents[axis])
      return false;
  }
  return true;
}

static bool outlines_fit(outline a, outline b) {
  return joins_into(a, b) || joins_into(b, a);
}

/* A user's kernel may keep complex numbers in a flat array of reals. */
static bool may_be_complex(const planned_buffer *buffer) {
  size_t rank = buffer_rank(&buffer->spec);
  return buffer->spec.is_complex || buffer->is_shapeless ||
         (rank > 1 && buffer->spec.shape[rank - 1] == 2);
}

static bool images_fit(const planned_buffer *a, const planned_buffer *b) {
  return a->image.kind == b->image.kind && a->image.channels == b->image.channels &&
         a->image.is_normalized == b->image.is_normalized &&
         memcmp(a->spec.shape, b->spec.shape, sizeof a->spec.shape) == 0;
}

bool buffers_fit(const planned_buffer *output, const planned_buffer *input) {
  if (output->spec.type != input->spec.type || output->count != input->count ||
      (output->stride && input->stride && output->stride != input->stride))
    return false;
  if (output->spec.is_image || input->spec.is_image)
    return images_fit(output, input);
  if ((output->spec.is_complex || input->spec.is_complex) &&
      !(may_be_complex(output) && may_be_complex(input)))
    return false;
  if (output->spec.is_complex && input->spec.is_complex) {
    outline a = outline_of(output, false), b = outline_of(input, false);
    a.rank--, b.rank--;
    return outlines_fit(a, b);
  }
  bool fits = false;
  for (unsigned joins = 0; joins < 4; joins++)
    fits |= outlines_fit(outline_of(output, joins & 1), outline_of(input, joins & 2));
  return fits;
}

static void add_buffer(text *target, const planned_buffer *buffer) {
  const cls_buffer *spec = &buffer->spec;
  text_format(target, "%s as %s", spec->name, spec->is_complex ? "complex " : "");
  if (spec->is_image) {
    text_add(target, "an image, ");
    image_add_format(target, &buffer->image, spec->type);
  } else {
    text_add(target, precision_name(spec->type));
  }
  text_format(target, " %" PRIu64, cls_max(1, spec->shape[0]));
  for (size_t axis = 1; axis < buffer_rank(spec); axis++)
    text_format(target, "x%" PRIu64, spec->shape[axis]);
}

void add_stage_output(text *target, const job *plan, const char *name) {
  text_format(target, "%s gives ", name);
  add_buffer(target, stage_output(plan));
}

bool stages_fit(const job *first, const char *first_name, const job *second,
                const char *second_name, text *misfit) {
  const planned_buffer *output = stage_output(first), *input = stage_input(second);
  if (!output) {
    text_format(misfit, "%s has no output to pass on to %s", first_name, second_name);
  } else if (!input) {
    text_format(misfit, "%s has no input that could take the output of %s", second_name,
                first_name);
  } else if (!buffers_fit(output, input)) {
    add_stage_output(misfit, first, first_name);
    text_format(misfit, ", but %s takes ", second_name);
    add_buffer(misfit, input);
  } else if (input->spec.is_image && input->spec.role == CLS_IN_OUT) {
    text_format(misfit, "%s changes the image from %s in place; give it an output of its own",
                second_name, first_name);
  } else {
    return true;
  }
  return false;
}
