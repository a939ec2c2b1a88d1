/* Another machine, reached by adb or ssh, and the starting of a runner on it. */
#ifndef REMOTE_TARGET_H
#define REMOTE_TARGET_H

#include "process/subprocess.h"
#include "remote/binary.h"

typedef struct {
  const char *name; /* adb:SERIAL or ssh:HOST */
  bool is_phone;
  subprocess shell;
  const char *architecture, *abis;   /* once it has answered, as binary_choose takes them */
  void (*on_note)(const char *line); /* shows a line of the target's standard error */
} target;

/* Checks only the form of the name that --on was given. */
bool target_parse(target *self, const char *string, failure *error);

/* Asks adb whether a phone is ready, and completes its name. */
bool target_find(target *self, arena *pool, failure *error);

/* Opens a shell there, which makes a folder and removes it when the connection ends. */
bool target_connect(target *self, arena *pool, failure *error);

/* Sends the program, and starts `runner serve` in that folder. */
bool target_launch(target *self, const binary *program, failure *error);

/* Passes what the target has written to standard error on to `on_note`. */
void target_show_notes(target *self);

/* Ends the connection, and with it the run there. */
void target_close(target *self);

/* Adds what the target is, and how to get a runner for it. */
void target_add_advice(text *advice, const target *self);

#endif
