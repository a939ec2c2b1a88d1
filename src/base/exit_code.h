/* The program's exit codes, which docs/method.md lists. */
#ifndef BASE_EXIT_CODE_H
#define BASE_EXIT_CODE_H

typedef enum {
  EXIT_FINE,
  EXIT_CASE_FAILED,
  EXIT_BAD_INPUT,
  EXIT_NO_DEVICE,
  EXIT_NOT_WRITTEN
} exit_code;

#endif
