/* One end of a connection. No call blocks for long, so one process can tend several. */
#ifndef PROCESS_CONNECTION_H
#define PROCESS_CONNECTION_H

#include "process/message.h"

/* Bytes that pass through a descriptor, of which the first `used` have been dealt with. */
typedef struct {
  int descriptor; /* -1 once it has ended */
  text bytes;
  size_t used;
} stream;

enum { WIRE_INPUT, WIRE_OUTPUT, WIRE_ERRORS, WIRE_STREAMS };

typedef struct {
  stream streams[WIRE_STREAMS];
  double patience; /* the seconds of silence that end the input; 0 for no limit */
  double silence, tended_at, spoke_at;
} wire;

/* Takes over the descriptors. `errors` is the other end's standard error, or -1. */
wire wire_open(int input, int output, int errors);

/* From now on this end gives signs of life, and expects them: a pulled cable says nothing. */
void wire_expect_life(wire *self, double patience);

/* These only queue. The first takes bytes for a shell, and the second a message, which it frees. */
void wire_send_raw(wire *self, const text *bytes);
void wire_send(wire *self, text *body);

/* Waits at most that long for any wire to be ready, and moves what can be moved. */
void wires_tend(wire *const *all, size_t count, int milliseconds);

/* What has arrived whole; it lasts until the wire is next tended. A line loses its end. */
bool wire_take(wire *self, message *taken);
const char *wire_take_line(wire *self, int which);

bool wire_has_ended(const wire *self);
bool wire_is_sending(const wire *self);

void wire_end_stream(wire *self, int which);
void wire_close(wire *self);

#endif
