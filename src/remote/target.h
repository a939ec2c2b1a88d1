/* Another machine, reached by adb or ssh, and the starting of a runner on it. */
#ifndef REMOTE_TARGET_H
#define REMOTE_TARGET_H

#include "process/subprocess.h"
#include "remote/binary.h"

/* The started runner's first line. Raise the number whenever a message changes. */
#define REMOTE_GREETING "clsuite serves, protocol 1"

typedef struct {
  const char *name; /* adb:SERIAL or ssh:HOST */
  bool is_phone;
  subprocess shell;
  const char *machine, *abis; /* once it has answered, as binary_choose takes them */
  /* Called while waiting, to show what the target wrote to standard error. False gives up. */
  bool (*on_wait)(void *self);
} target;

/* Checks the spelling alone. */
bool target_name(target *self, const char *string, failure *error);

/* Asks adb whether a phone is ready, and completes its name. */
bool target_find(target *self, arena *pool, failure *error);

/* Opens a shell there, which makes a folder and removes it when the connection ends. */
bool target_connect(target *self, arena *pool, failure *error);

/* Sends the program, and starts `runner serve` in that folder. */
bool target_launch(target *self, const binary *program, failure *error);

/* Waits for the next message. False if the connection ends first. */
bool target_receive(target *self, message *taken);

/* Ends the connection, and with it the run there. */
void target_close(target *self);

/* Adds what the target is, and how to get a runner for it. */
void target_add_advice(text *advice, const target *self);

#endif
