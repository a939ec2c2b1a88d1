/* Matches selectors against devices' kinds, positions and names. */
#include "run/device_choice.h"

#include <stdlib.h>
#include <strings.h>

static bool matches(const device_listing *all, size_t index, const char *selector) {
  const device_summary *candidate = &all->items[index];
  if (strcasecmp(selector, "all") == 0)
    return true;
  if (strcasecmp(selector, "gpu") == 0)
    return candidate->is_gpu;
  if (strcasecmp(selector, "cpu") == 0)
    return candidate->is_cpu;
  /* A longer number is part of a name, such as 4090. */
  size_t digits = strspn(selector, "0123456789");
  if (digits > 0 && digits <= 2 && !selector[digits])
    return strtoul(selector, NULL, 10) == index;
  /* An Adreno gives its model only in its version. */
  return selector[0] &&
         (strcasestr(candidate->name, selector) || strcasestr(candidate->platform, selector) ||
          strcasestr(candidate->version, selector));
}

static bool choose_matches(const device_listing *all, const char *selector, bool only_first,
                           bool *chosen) {
  bool has_match = false;
  for (size_t at = 0; at < all->count && !(has_match && only_first); at++)
    if (matches(all, at, selector))
      has_match = chosen[at] = true;
  return has_match;
}

bool devices_select(const device_listing *all, string_list selectors, bool *chosen,
                    failure *error) {
  memset(chosen, 0, all->count * sizeof *chosen);
  if (selectors.count == 0 && !choose_matches(all, "gpu", true, chosen))
    chosen[0] = true;
  for (size_t at = 0; at < selectors.count; at++) {
    if (choose_matches(all, selectors.items[at], false, chosen))
      continue;
    text names = {0};
    for (size_t each = 0; each < all->count; each++)
      text_format(&names, "\n%zu  %s", each, all->items[each].name);
    fail(error, "no device matches '%s'. The devices are:%s", selectors.items[at],
         text_string(&names));
    text_free(&names);
    return false;
  }
  return true;
}
