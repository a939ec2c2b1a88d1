/* Names the memory modes. */
#include "base/modes.h"

const char *const mode_names[MODE_COUNT + 1] = {"copy",    "pinned", "map",      "uma",
                                                "hostptr", "svm",    "svm-fine", "svm-system"};
