/* Reads `adb devices`, whose lines are a serial, a tab and a state. */
#include "remote/phones.h"

#include "process/subprocess.h"

#include <string.h>

enum { LISTING_SECONDS = 30 };

static const struct {
  const char *state, *advice;
} remedies[] = {{"unauthorized", "unlock it, and accept the prompt to allow USB debugging"},
                {"no permissions",
                 "this user may not open its USB device; install the udev rules for Android "
                 "(android-sdk-platform-tools-common on Debian), and join the plugdev group"},
                {"offline", "plug it in again, or run: adb reconnect offline"},
                {"", "wait until Android has started and adb devices calls it 'device'"}};

static bool check_state(const char *serial, const char *state, failure *error) {
  size_t at = 0;
  while (strncmp(state, remedies[at].state, strlen(remedies[at].state)) != 0)
    at++;
  return strcmp(state, "device") == 0 ||
         fail(error, "adb says '%s' of the phone %s: %s", state, serial, remedies[at].advice);
}

static const char *choose_listed(connection *listing, const char *wanted, arena *pool,
                                 failure *error) {
  const char *serial = NULL, *state = NULL;
  text choices = {0};
  size_t matches = 0;
  for (const char *line = NULL; (line = connection_take_line(listing, STREAM_INPUT));) {
    char *rest = arena_copy(pool, line), *name = strsep(&rest, "\t");
    if (!rest)
      continue;
    text_format(&choices, "\n--on adb:%s", name);
    if (!wanted || strcmp(name, wanted) == 0) {
      serial = name;
      state = rest;
      matches++;
    }
  }
  if (!choices.length)
    fail(error, "adb finds no phone: connect one, and turn on USB debugging in its developer "
                "options");
  else if (!serial)
    fail(error, "adb finds no phone '%s'; it has:%s", wanted, text_string(&choices));
  else if (matches > 1)
    fail(error, "adb finds several phones; name one or more:%s", text_string(&choices));
  text_free(&choices);
  return matches == 1 && check_state(serial, state, error) ? serial : NULL;
}

const char *phone_choose(const char *wanted, arena *pool, failure *error) {
  subprocess adb;
  const char *serial = NULL;
  if (subprocess_start(&adb, CLS_WORDS("adb", "devices"), error)) {
    subprocess_stop(&adb, LISTING_SECONDS);
    if (adb.status == 0)
      serial = choose_listed(&adb.link, wanted, pool, error);
    else
      fail(error, "adb devices failed:\n%s", text_string(&adb.link.streams[STREAM_ERRORS].bytes));
  }
  connection_close(&adb.link);
  return serial;
}
