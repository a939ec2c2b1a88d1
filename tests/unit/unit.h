/* Declares cmocka tests: UNIT(name) { ... }. Each runs in an empty folder. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* the name belongs to base/failure.h */

void unit_register(const char *name, CMUnitTestFunction test);

#define UNIT(name)                                                                                 \
  static void name(void **state);                                                                  \
  __attribute__((constructor)) static void register_##name(void) {                                 \
    unit_register(#name, name);                                                                    \
  }                                                                                                \
  static void name(void **state __attribute__((unused)))

#endif
