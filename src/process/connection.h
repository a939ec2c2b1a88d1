/* One end of a link to another process, which carries whole messages, and lines of text. No call
   blocks for longer than it is told to. */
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
  bool is_damaged; /* the input was ended because it held something other than a message */
  double timeout;  /* the seconds of silence that end the input; 0 for no limit */
  double silence, polled_at, sent_at;
} connection;

/* Takes over the descriptors. `errors` is the other end's standard error, or -1. */
connection connection_open(int input, int output, int errors);

/* From now on this end sends heartbeats, and expects them, since a pulled cable gives no error. */
void connection_start_heartbeat(connection *self, double timeout);

/* These only queue: the first plain bytes, as for a shell, and the second a message. */
void connection_send_raw(connection *self, const text *bytes);
void connection_send(connection *self, const text *body);

/* Waits at most that long, or for ever with -1, and sends and receives what is ready. Returns
   whether anything was. */
bool connection_poll(connection *self, int milliseconds);

/* What has arrived whole. It lasts until the next poll. A line comes without its line end. */
bool connection_take(connection *self, message *taken);
const char *connection_take_line(connection *self, int which);

bool connection_has_ended(const connection *self);
bool connection_is_sending(const connection *self);

void connection_end_stream(connection *self, int which);
void connection_close(connection *self);

#endif
