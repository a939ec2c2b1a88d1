/* Tables of the memory modes' facts. */
#include "base/modes.h"

#define NAME(constant, name, strategy, is_in_place) name,
const char *const mode_names[MODE_COUNT + 1] = {EACH_MEMORY_MODE(NAME)};

#define IS_IN_PLACE(constant, name, strategy, is_in_place) is_in_place,
const bool mode_is_in_place[MODE_COUNT] = {EACH_MEMORY_MODE(IS_IN_PLACE)};
