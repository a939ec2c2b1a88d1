/* A kernel's signature, as a device's compiler reports it. */
#ifndef PROCESS_KERNEL_SIGNATURE_H
#define PROCESS_KERNEL_SIGNATURE_H

#include "base/exit_code.h"
#include "process/codec.h"

enum { IDENTIFIER_BYTES = 256 };

typedef enum {
  DECLARED_VALUE,
  DECLARED_GLOBAL, /* these three are pointers */
  DECLARED_CONSTANT,
  DECLARED_LOCAL,
  DECLARED_IMAGE,
  DECLARED_SAMPLER,
  DECLARED_KINDS
} declared_kind;

typedef struct {
  char name[IDENTIFIER_BYTES], type[IDENTIFIER_BYTES]; /* as the source writes them */
  declared_kind kind;
  /* These two describe the value, or for a pointer what it points to. */
  cls_type element;         /* 0 for a struct, an enum, void, or a type that is not known */
  size_t bytes;             /* 0 if not known */
  cls_image_kind image;     /* 0 if not known */
  bool is_read, is_written; /* what its qualifiers allow */
} declared_argument;

typedef struct {
  exit_code code; /* unless EXIT_FINE, `error` says why there is no signature */
  failure error;
  char entry[IDENTIFIER_BYTES];
  size_t required_group[3]; /* zeros without reqd_work_group_size */
  uint64_t group_limit;
  declared_argument *arguments; /* freed by the caller */
  size_t count;
} kernel_signature;

void code_signature(codec *self, kernel_signature *signature);

#endif
