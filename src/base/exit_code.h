/* The program's exit codes, which docs/failures.md lists. */
#ifndef BASE_EXIT_CODE_H
#define BASE_EXIT_CODE_H

typedef enum {
  EXIT_FINE,
  EXIT_CASE_FAILED,
  EXIT_BAD_INPUT,
  EXIT_NO_DEVICE,
  EXIT_NOT_WRITTEN,
  EXIT_TOO_UNCLEAR /* a gate found no regression, but could not rule one out for most rows */
} exit_code;

#endif
