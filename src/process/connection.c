/* Messages travel in frames, and an empty one is a heartbeat. */
#include "process/connection.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { HEARTBEATS_PER_TIMEOUT = 6 };

connection connection_open(int input, int output, int errors) {
  fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
  return (connection){
      .streams = {{.descriptor = input}, {.descriptor = output}, {.descriptor = errors}}};
}

void connection_start_heartbeat(connection *self, double timeout) {
  self->timeout = timeout;
  self->silence = 0;
  self->polled_at = self->sent_at = clock_seconds();
}

void connection_send_raw(connection *self, const text *bytes) {
  text_add_bytes(&self->streams[STREAM_OUTPUT].bytes, text_string(bytes), bytes->length);
  self->sent_at = clock_seconds();
}

void connection_send(connection *self, const text *body) {
  put_frame(&self->streams[STREAM_OUTPUT].bytes, body);
  self->sent_at = clock_seconds();
}

void connection_end_stream(connection *self, int which) {
  stream *ending = &self->streams[which];
  if (ending->descriptor >= 0)
    close(ending->descriptor);
  ending->descriptor = -1;
}

/* Used bytes are dropped only once they are half of all, so that the copying takes linear time. */
static void drop_used(stream *flow) {
  if (flow->used == 0 || flow->used < flow->bytes.length / 2)
    return;
  text rest = {0};
  text_add_bytes(&rest, flow->bytes.bytes + flow->used, flow->bytes.length - flow->used);
  text_free(&flow->bytes);
  *flow = (stream){flow->descriptor, rest, 0};
}

static void move_bytes(connection *self, int which) {
  stream *flow = &self->streams[which];
  char block[65536];
  ssize_t moved = which == STREAM_OUTPUT ? write(flow->descriptor, flow->bytes.bytes + flow->used,
                                                 flow->bytes.length - flow->used)
                                         : read(flow->descriptor, block, sizeof block);
  if (moved == 0 || (moved < 0 && errno != EINTR && errno != EAGAIN))
    connection_end_stream(self, which);
  else if (moved > 0 && which == STREAM_OUTPUT)
    flow->used += (size_t)moved;
  else if (moved > 0)
    text_add_bytes(&flow->bytes, block, (size_t)moved);
  if (moved > 0 && which == STREAM_INPUT)
    self->silence = 0;
  drop_used(flow);
}

static void keep_time(connection *self) {
  double now = clock_seconds();
  self->silence += fmin(now - self->polled_at, 0.5); /* time spent suspended hardly counts */
  self->polled_at = now;
  if (self->silence > self->timeout)
    connection_end_stream(self, STREAM_INPUT);
  if (now - self->sent_at > self->timeout / HEARTBEATS_PER_TIMEOUT)
    connection_send(self, &(text){0});
}

bool connection_poll(connection *self, int milliseconds) {
  if (self->timeout > 0)
    keep_time(self);
  struct pollfd waits[STREAM_COUNT];
  for (int which = 0; which < STREAM_COUNT; which++) {
    bool is_idle = which == STREAM_OUTPUT && !connection_is_sending(self);
    waits[which] = (struct pollfd){is_idle ? -1 : self->streams[which].descriptor,
                                   which == STREAM_OUTPUT ? POLLOUT : POLLIN, 0};
  }
  if (poll(waits, STREAM_COUNT, milliseconds) <= 0)
    return false;
  for (int which = 0; which < STREAM_COUNT; which++)
    if (waits[which].revents)
      move_bytes(self, which);
  return true;
}

bool connection_take(connection *self, message *taken) {
  stream *flow = &self->streams[STREAM_INPUT];
  message rest = {text_string(&flow->bytes) + flow->used, flow->bytes.length - flow->used, false};
  bool has_message = false;
  while (!has_message && take_frame(&rest, taken)) {
    flow->used = flow->bytes.length - rest.left;
    has_message = taken->left > 0;
  }
  self->is_damaged = rest.is_damaged;
  if (self->is_damaged)
    connection_end_stream(self, STREAM_INPUT);
  return has_message;
}

const char *connection_take_line(connection *self, int which) {
  stream *flow = &self->streams[which];
  size_t left = flow->bytes.length - flow->used;
  if (left == 0)
    return NULL;
  char *line = flow->bytes.bytes + flow->used, *end = memchr(line, '\n', left);
  if (!end && flow->descriptor >= 0)
    return NULL;
  flow->used += end ? (size_t)(end - line) + 1 : left;
  if (end)
    end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
  return line;
}

bool connection_has_ended(const connection *self) {
  return self->streams[STREAM_INPUT].descriptor < 0;
}

bool connection_is_sending(const connection *self) {
  const stream *flow = &self->streams[STREAM_OUTPUT];
  return flow->descriptor >= 0 && flow->used < flow->bytes.length;
}

void connection_close(connection *self) {
  for (int which = 0; which < STREAM_COUNT; which++) {
    connection_end_stream(self, which);
    text_free(&self->streams[which].bytes);
  }
}
