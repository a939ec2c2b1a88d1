/* Runs all unit tests, or the one named, or lists them. */
#include "unit.h"

#include "base/heap.h"

#include <stdio.h>
#include <string.h>

static struct CMUnitTest *tests;
static size_t test_count;

void unit_register(const char *name, CMUnitTestFunction test) {
  *APPEND(tests, test_count) = (struct CMUnitTest){.name = name, .test_func = test};
}

int main(int count, char **arguments) {
  if (count > 1 && strcmp(arguments[1], "--list") == 0) {
    for (size_t at = 0; at < test_count; at++)
      puts(tests[at].name);
    return 0;
  }
  if (count > 1)
    cmocka_set_test_filter(arguments[1]);
  return _cmocka_run_group_tests("units", tests, test_count, NULL, NULL) != 0;
}
