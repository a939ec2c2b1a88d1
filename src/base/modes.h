/* The list of memory modes, which suites, devices and results share. */
#ifndef BASE_MODES_H
#define BASE_MODES_H

#include <stdbool.h>

/* Each mode's constant, its name, its strategy under memory/, and whether the host works on the
   buffer in place, and not on an array of its own that commands copy. */
/* clang-format off */
#define EACH_MEMORY_MODE(X) \
  X(COPY, "copy", copy_strategy, false) \
  X(PINNED, "pinned", pinned_strategy, false) \
  X(MAP, "map", map_strategy, true) \
  X(UMA, "uma", uma_strategy, true) \
  X(HOSTPTR, "hostptr", hostptr_strategy, true) \
  X(SVM, "svm", svm_strategy, true) \
  X(SVM_FINE, "svm-fine", svm_fine_strategy, true) \
  X(SVM_SYSTEM, "svm-system", svm_system_strategy, true) \
  X(USM_HOST, "usm-host", usm_host_strategy, true) \
  X(USM_SHARED, "usm-shared", usm_shared_strategy, true) \
  X(USM_DEVICE, "usm-device", usm_device_strategy, false) \
  X(IMPORT, "import", import_strategy, true) \
  X(DMA_BUF, "dma-buf", dma_buf_strategy, true) \
  X(HARDWARE_BUFFER, "hardware-buffer", hardware_buffer_strategy, true) \
  /* the end */
/* clang-format on */

#define MODE_CONSTANT(constant, name, strategy, is_in_place) MODE_##constant,
typedef enum { EACH_MEMORY_MODE(MODE_CONSTANT) MODE_COUNT } memory_mode;

/* Ends with NULL. */
extern const char *const mode_names[MODE_COUNT + 1];

extern const bool mode_is_in_place[MODE_COUNT];

#endif
