/* Frames messages by their length. An empty one is a sign of life. */
#include "process/connection.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEARTBEATS_PER_TIMEOUT = 6 };

connection connection_open(int input, int output, int errors) {
  fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
  return (connection){
      .streams = {{.descriptor = input}, {.descriptor = output}, {.descriptor = errors}}};
}

void connection_start_heartbeat(connection *self, double patience) {
  self->patience = patience;
  self->silence = 0;
  self->polled_at = self->sent_at = clock_seconds();
}

void connection_send_raw(connection *self, const text *bytes) {
  text_add_bytes(&self->streams[STREAM_OUTPUT].bytes, text_string(bytes), bytes->length);
  self->sent_at = clock_seconds();
}

void connection_send(connection *self, text *body) {
  put_count(&self->streams[STREAM_OUTPUT].bytes, body->length);
  connection_send_raw(self, body);
  text_free(body);
}

void connection_end_stream(connection *self, int which) {
  stream *ending = &self->streams[which];
  if (ending->descriptor >= 0)
    close(ending->descriptor);
  ending->descriptor = -1;
}

/* Waiting until half is used keeps the moving linear. */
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
  if (self->silence > self->patience)
    connection_end_stream(self, STREAM_INPUT);
  if (now - self->sent_at > self->patience / HEARTBEATS_PER_TIMEOUT)
    connection_send(self, &(text){0});
}

void connections_poll(connection *const *all, size_t count, int milliseconds) {
  struct pollfd *waits = heap_allocate(count * STREAM_COUNT, sizeof *waits);
  for (size_t at = 0; at < count * STREAM_COUNT; at++) {
    connection *each = all[at / STREAM_COUNT];
    int which = (int)(at % STREAM_COUNT);
    if (which == 0 && each->patience > 0)
      keep_time(each);
    bool is_idle = which == STREAM_OUTPUT && !connection_is_sending(each);
    waits[at] = (struct pollfd){is_idle ? -1 : each->streams[which].descriptor,
                                which == STREAM_OUTPUT ? POLLOUT : POLLIN, 0};
  }
  if (poll(waits, (nfds_t)(count * STREAM_COUNT), milliseconds) > 0)
    for (size_t at = 0; at < count * STREAM_COUNT; at++)
      if (waits[at].revents)
        move_bytes(all[at / STREAM_COUNT], (int)(at % STREAM_COUNT));
  free(waits);
}

bool connection_take(connection *self, message *taken) {
  stream *flow = &self->streams[STREAM_INPUT];
  while (flow->bytes.length - flow->used >= NUMBER_BYTES) {
    message frame = {flow->bytes.bytes + flow->used, flow->bytes.length - flow->used, false};
    size_t length = take_index(&frame, LONGEST_MESSAGE);
    if (frame.is_damaged)
      connection_end_stream(self, STREAM_INPUT);
    if (frame.is_damaged || length > frame.left)
      return false;
    flow->used += NUMBER_BYTES + length;
    *taken = (message){frame.next, length, false};
    if (length)
      return true;
  }
  return false;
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
