/* A signature as a part of a message. */
#include "process/kernel_signature.h"

static void code_argument(codec *self, declared_argument *argument) {
  code_chars(self, argument->name, sizeof argument->name);
  code_chars(self, argument->type, sizeof argument->type);
  argument->kind = (declared_kind)code_index(self, argument->kind, DECLARED_KINDS);
  argument->element = (cls_type)code_index(self, argument->element, CLS_UINT64 + 1);
  argument->bytes = code_index(self, argument->bytes, UINT32_MAX);
  argument->image = (cls_image_kind)code_index(self, argument->image, CLS_IMAGE_3D + 1);
  argument->is_read = code_flag(self, argument->is_read);
  argument->is_written = code_flag(self, argument->is_written);
}

void code_signature(codec *self, kernel_signature *signature) {
  signature->code = (exit_code)code_index(self, signature->code, EXIT_NOT_WRITTEN + 1);
  code_error(self, &signature->error);
  codec_require(self, (signature->code != EXIT_FINE) == signature->error.failed);
  code_chars(self, signature->entry, sizeof signature->entry);
  for (size_t axis = 0; axis < 3; axis++)
    signature->required_group[axis] = code_index(self, signature->required_group[axis], UINT16_MAX);
  signature->group_limit = code_bits(self, signature->group_limit);
  signature->count = code_count(self, signature->count, (size_t)8 * NUMBER_BYTES);
  if (!self->body)
    signature->arguments = heap_allocate(signature->count, sizeof *signature->arguments);
  for (size_t at = 0; at < signature->count; at++)
    code_argument(self, &signature->arguments[at]);
}
