/* Asks a short-lived child for the devices, since even listing them can crash a driver. */
#include "process/discovery.h"

#include "base/files.h"
#include "base/heap.h"
#include "process/child.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
  failure error;
  size_t count;
} listing;

static void list_in_child(int channel, void *context) {
  device_list found = {0};
  listing answer = {0};
  devices_list(*(const char **)context, &found, &answer.error);
  answer.count = found.count;
  if (descriptor_write(channel, &answer, sizeof answer))
    descriptor_write(channel, found.items, found.count * sizeof *found.items);
  free(found.items);
}

bool devices_discover(const char *library, device_list *found, failure *error) {
  const double timeout = 0; /* the child never leaves the opening stage, which has its own */
  child lister = {0};
  listing answer = {0};
  failure cause = {0};
  *found = (device_list){0};
  if (child_start(&lister, list_in_child, &library, &cause) &&
      child_receive(&lister, &answer, sizeof answer, timeout, &cause) == CHILD_ANSWERED) {
    found->items = heap_allocate(answer.count, sizeof *found->items);
    found->count = answer.count;
    child_receive(&lister, found->items, answer.count * sizeof *found->items, timeout, &cause);
  }
  child_stop(&lister);
  if (cause.failed)
    return fail(error, "cannot list the OpenCL devices: %s", cause.message);
  return !answer.error.failed || fail(error, "%s", answer.error.message);
}

static bool matches(const device_list *all, size_t index, const char *selector) {
  const device *candidate = &all->items[index];
  if (strcasecmp(selector, "all") == 0)
    return true;
  if (strcasecmp(selector, "gpu") == 0)
    return candidate->is_gpu;
  if (strcasecmp(selector, "cpu") == 0)
    return candidate->facts.is_cpu;
  /* A longer number is part of a name, such as 4090. */
  size_t digits = strspn(selector, "0123456789");
  if (digits > 0 && digits <= 2 && !selector[digits])
    return strtoul(selector, NULL, 10) == index;
  /* An Adreno gives its model only in its version. */
  return selector[0] &&
         (strcasestr(candidate->name, selector) || strcasestr(candidate->platform, selector) ||
          strcasestr(candidate->version, selector));
}

static bool choose_matches(const device_list *all, const char *selector, bool only_first,
                           bool *chosen) {
  bool has_match = false;
  for (size_t at = 0; at < all->count && !(has_match && only_first); at++)
    if (matches(all, at, selector))
      has_match = chosen[at] = true;
  return has_match;
}

bool devices_select(const device_list *all, string_list selectors, bool *chosen, failure *error) {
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
