/* Reads a percentage. */
#include "cli/threshold.h"

#include "analysis/compare/verdict.h"
#include "base/keys.h"

#include <string.h>

const option threshold_option = {"threshold", 0, "PERCENT",
                                 "The least change that counts (default: 5%)"};

/* A bare 5 can only mean 5%, but 0.5 could mean 0.5% or 50%. */
static bool read_threshold(const char *string, double *threshold, failure *error) {
  static const cls_key key = {"--threshold", .kind = CLS_FRACTION, .maximum = 1000};
  cls_value value;
  failure cause = {0};
  if (!key_parse(&key, string, &value, &cause))
    return fail(error, "--threshold takes a percentage such as 5%% or 2.5%%, not '%.100s'", string);
  bool is_bare = !strchr(string, '%');
  *threshold = is_bare ? value.number / 100 : value.number;
  return !(is_bare && value.number > 0 && value.number < 1) ||
         fail(error, "--threshold %.100s is ambiguous; write %g%% or %g%%", string, value.number,
              100 * value.number);
}

bool option_threshold(const invocation *call, double *threshold, failure *error) {
  const char *string = option_value(call, &threshold_option);
  *threshold = DEFAULT_THRESHOLD;
  return !string || read_threshold(string, threshold, error);
}
