/* Entries with `benchmark: kernel`, each of which defines a benchmark of its own. */
#ifndef SUITE_KERNEL_SPEC_H
#define SUITE_KERNEL_SPEC_H

#include "custom/kernel.h"
#include "suite/expand/key_source.h"

typedef struct kernel_spec {
  custom_kernel kernel; /* first, so that a case's benchmark pointer casts to this */
  const node *written[KEY_COUNT];
  bool needs_size; /* some formula names it */
  /* What tells kernels apart that would otherwise fill the same Case columns. */
  const struct kernel_spec *earlier;
  uint64_t name_hash, digest;
  unsigned number;
  uint64_t reference_digest; /* as `digest`, of the reference */
} kernel_spec;

static inline const kernel_spec *kernel_spec_of(const cls_benchmark *benchmark) {
  return (const kernel_spec *)benchmark;
}

/* `earlier` is the last one that was read, or NULL. Returns NULL on failure. */
const kernel_spec *kernel_spec_read(const reader *input, const node *where, const key_source *top,
                                    const kernel_spec *earlier);

#endif
