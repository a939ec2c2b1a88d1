/* One connection does everything, so a password is asked for once. The only remote command is a
   constant: users' names and files travel as data on its standard input. */
#include "remote/target.h"

#include "base/arena_format.h"
#include "base/interruption.h"
#include "process/protocol.h"
#include "remote/phones.h"

#include <string.h>
#include <strings.h>

#define MACHINE_MARK "clsuite-machine "

/* One line without backslashes or inner single quotes, which any login shell passes on unchanged.
   A folder is passed over where programs may not run. Nothing follows the program on the input
   until it has greeted, so `head` cannot read too far; an old one may lack -c. */
static const char launcher[] =
    "exec sh -c '"
    "folder=; tidy() { test -z \"$folder\" || rm -rf \"$folder\"; }; "
    "trap tidy EXIT; trap \"exit 1\" HUP INT PIPE TERM; "
    "for base in \"$TMPDIR\" /data/local/tmp /tmp \"$HOME\"; do "
    "  test -d \"$base\" && test -w \"$base\" && "
    "  folder=$(mktemp -dp \"$base\" clsuite.XXXXXX) && program=$folder/runner && "
    "  touch \"$program\" && chmod 700 \"$program\" && test -x \"$program\" && break; "
    "  tidy; folder=; "
    "done; "
    "test \"$folder\" || { echo \"no folder lets programs run; set TMPDIR\" >&2; exit 1; }; "
    "echo \"" MACHINE_MARK "$(uname -m) $(getprop ro.product.cpu.abilist 2>/dev/null)\"; "
    "read -r size || exit; "
    "{ head -c \"$size\" || dd bs=1 count=\"$size\"; } >\"$program\" 2>/dev/null; "
    "(cd \"$folder\" && exec ./runner serve)'";

enum { TICK_MS = 100, CLOSING_SECONDS = 10 };

bool target_parse(target *self, const char *string, failure *error) {
  self->name = string;
  self->is_phone = strncasecmp(string, "adb", 3) == 0;
  if (strcasecmp(string, "adb") == 0 ||
      ((self->is_phone || strncasecmp(string, "ssh", 3) == 0) && string[3] == ':' && string[4]))
    return true;
  return fail(error, "--on takes adb, adb:SERIAL or ssh:HOST, not '%s'", string);
}

static const char *address_of(const target *self) {
  return self->name[3] ? self->name + 4 : NULL;
}

bool target_find(target *self, arena *pool, failure *error) {
  const char *address =
      self->is_phone ? phone_choose(address_of(self), pool, error) : address_of(self);
  if (address)
    self->name = arena_format(pool, "%s:%s", self->is_phone ? "adb" : "ssh", address);
  return address != NULL;
}

void target_show_notes(target *self) {
  arena pool = {0};
  for (const char *line = NULL; (line = connection_take_line(&self->shell.link, STREAM_ERRORS));)
    self->on_note(arena_format(&pool, "%s: %s", self->name, line));
  arena_free(&pool);
}

static bool wait_for_more(target *self) {
  if (connection_has_ended(&self->shell.link))
    return false;
  connection_poll(&self->shell.link, TICK_MS);
  target_show_notes(self);
  return !interruption();
}

/* A login script may print before the marked line. */
static const char *await_line(target *self, const char *mark) {
  do {
    for (const char *line = NULL; (line = connection_take_line(&self->shell.link, STREAM_INPUT));)
      if (strstr(line, mark))
        return strstr(line, mark) + strlen(mark);
  } while (wait_for_more(self));
  return NULL;
}

bool target_connect(target *self, arena *pool, failure *error) {
  const char *address = address_of(self);
  /* -T: a terminal would alter the bytes. */
  if (!subprocess_start(&self->shell,
                        self->is_phone ? CLS_WORDS("adb", "-s", address, "shell", "-T", launcher)
                                       : CLS_WORDS("ssh", "-T", "--", address, launcher),
                        error))
    return false;
  const char *answer = await_line(self, MACHINE_MARK);
  if (!answer && self->is_phone)
    return fail(error, "cannot open a shell on %s; it needs Android 7 or later", self->name);
  if (!answer)
    return fail(error, "cannot open a shell on %s; check that this works: ssh %s true", self->name,
                address);
  char *rest = arena_copy(pool, answer);
  self->architecture = strsep(&rest, " ");
  self->abis = rest ? rest : "";
  return true;
}

void target_add_advice(text *advice, const target *self) {
  if (self->abis[0])
    text_format(advice,
                "%s is Android %s. Build a runner for it with build-aux/cross-build, and give that "
                "with --remote-binary",
                self->name, self->abis);
  else
    text_format(advice,
                "%s is Linux %s. Build a runner there or with build-aux/cross-build, and give that "
                "with --remote-binary",
                self->name, self->architecture);
}

bool target_launch(target *self, const binary *program, failure *error) {
  text words = {0};
  text_format(&words, "%zu\n", program->contents.length);
  connection_send_raw(&self->shell.link, &words);
  connection_send_raw(&self->shell.link, &program->contents);
  text_clear(&words);
  const char *rest = await_line(self, SERVE_GREETING);
  if (!rest || strcmp(rest, SERVE_VERSION) != 0) {
    binary_describe(&words, program);
    text_add(&words, ", did not start as a runner of this version.\n");
    target_add_advice(&words, self);
    fail(error, "%s, a program for %s", program->path, text_string(&words));
  }
  text_free(&words);
  return !error->failed;
}

void target_close(target *self) {
  if (!self->shell.id)
    return;
  const connection *line = &self->shell.link;
  subprocess_stop(&self->shell, line->silence > line->timeout ? 0 : CLOSING_SECONDS);
  target_show_notes(self);
  connection_close(&self->shell.link);
}
