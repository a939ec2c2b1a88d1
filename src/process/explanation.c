/* An explanation as a part of a message. */
#include "process/explanation.h"

static void code_launch(codec *self, explained_launch *launch) {
  code_chars(self, launch->entry, sizeof launch->entry);
  launch->count = code_index(self, launch->count, UINT32_MAX);
  launch->seconds = code_number(self, launch->seconds);
  codec_require(self, launch->count > 0 && !(launch->seconds < 0));
  launch->dimensions = code_index(self, launch->dimensions, 4);
  for (size_t axis = 0; axis < 3; axis++) {
    launch->global[axis] = code_bits(self, launch->global[axis]);
    launch->group[axis] = code_bits(self, launch->group[axis]);
  }
  launch->private_bytes = code_number(self, launch->private_bytes);
  launch->local_bytes = code_number(self, launch->local_bytes);
  launch->group_limit = code_number(self, launch->group_limit);
  launch->preferred_multiple = code_number(self, launch->preferred_multiple);
}

void code_explanation(codec *self, explanation *explained) {
  explained->is_given = code_flag(self, explained->is_given);
  if (!explained->is_given)
    return;
  explained->is_library_call = code_flag(self, explained->is_library_call);
  explained->count = code_index(self, explained->count, MOST_EXPLAINED + 1);
  if (!self->body)
    explained->launches = heap_allocate(explained->count, sizeof *explained->launches);
  for (size_t at = 0; at < explained->count; at++)
    code_launch(self, &explained->launches[at]);
  explained->omitted = code_index(self, explained->omitted, UINT32_MAX);
  code_text(self, &explained->build_log);
  code_error(self, &explained->timing_error);
}
