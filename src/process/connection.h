/* One end of a connection. No call blocks for long, so one process can tend several. */
#ifndef PROCESS_CONNECTION_H
#define PROCESS_CONNECTION_H

#include "base/message.h"

/* Bytes that pass through a descriptor, of which the first `used` have been dealt with. */
typedef struct {
  int descriptor; /* -1 once it has ended */
  text bytes;
  size_t used;
} stream;

enum { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERRORS, STREAM_COUNT };

typedef struct {
  stream streams[STREAM_COUNT];
  double patience; /* the seconds of silence that end the input; 0 for no limit */
  double silence, polled_at, sent_at;
} connection;

/* Takes over the descriptors. `errors` is the other end's standard error, or -1. */
connection connection_open(int input, int output, int errors);

/* From now on this end gives signs of life, and expects them: a pulled cable says nothing. */
void connection_start_heartbeat(connection *self, double patience);

/* These only queue. The first takes bytes for a shell, and the second a message, which it frees. */
void connection_send_raw(connection *self, const text *bytes);
void connection_send(connection *self, text *body);

/* Waits at most that long for any wire to be ready, and moves what can be moved. */
void connections_poll(connection *const *all, size_t count, int milliseconds);

/* What has arrived whole; it lasts until the wire is next tended. A line loses its end. */
bool connection_take(connection *self, message *taken);
const char *connection_take_line(connection *self, int which);

bool connection_has_ended(const connection *self);
bool connection_is_sending(const connection *self);

void connection_end_stream(connection *self, int which);
void connection_close(connection *self);

#endif
