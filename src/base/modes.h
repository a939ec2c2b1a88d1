/* The names of the memory modes, which suites, devices and results share. */
#ifndef BASE_MODES_H
#define BASE_MODES_H

typedef enum {
  MODE_COPY,
  MODE_PINNED,
  MODE_MAP,
  MODE_UMA,
  MODE_HOSTPTR,
  MODE_SVM,
  MODE_SVM_FINE,
  MODE_SVM_SYSTEM,
  MODE_COUNT
} memory_mode;

/* Ends with NULL. */
extern const char *const mode_names[MODE_COUNT + 1];

#endif
