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

enum { SIGNS_PER_PATIENCE = 6 };

wire wire_open(int input, int output, int errors) {
  fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
  return (wire){.streams = {{.descriptor = input}, {.descriptor = output}, {.descriptor = errors}}};
}

void wire_expect_life(wire *self, double patience) {
  self->patience = patience;
  self->silence = 0;
  self->tended_at = self->spoke_at = clock_seconds();
}

void wire_send_raw(wire *self, const text *bytes) {
  text_add_bytes(&self->streams[WIRE_OUTPUT].bytes, text_string(bytes), bytes->length);
  self->spoke_at = clock_seconds();
}

void wire_send(wire *self, text *body) {
  put_count(&self->streams[WIRE_OUTPUT].bytes, body->length);
  wire_send_raw(self, body);
  text_free(body);
}

void wire_end_stream(wire *self, int which) {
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

static void move_bytes(wire *self, int which) {
  stream *flow = &self->streams[which];
  char block[65536];
  ssize_t moved = which == WIRE_OUTPUT ? write(flow->descriptor, flow->bytes.bytes + flow->used,
                                               flow->bytes.length - flow->used)
                                       : read(flow->descriptor, block, sizeof block);
  if (moved == 0 || (moved < 0 && errno != EINTR && errno != EAGAIN))
    wire_end_stream(self, which);
  else if (moved > 0 && which == WIRE_OUTPUT)
    flow->used += (size_t)moved;
  else if (moved > 0)
    text_add_bytes(&flow->bytes, block, (size_t)moved);
  if (moved > 0 && which == WIRE_INPUT)
    self->silence = 0;
  drop_used(flow);
}

static void keep_time(wire *self) {
  double now = clock_seconds();
  self->silence += fmin(now - self->tended_at, 0.5); /* time spent suspended hardly counts */
  self->tended_at = now;
  if (self->silence > self->patience)
    wire_end_stream(self, WIRE_INPUT);
  if (now - self->spoke_at > self->patience / SIGNS_PER_PATIENCE)
    wire_send(self, &(text){0});
}

void wires_tend(wire *const *all, size_t count, int milliseconds) {
  struct pollfd *waits = heap_allocate(count * WIRE_STREAMS, sizeof *waits);
  for (size_t at = 0; at < count * WIRE_STREAMS; at++) {
    wire *each = all[at / WIRE_STREAMS];
    int which = (int)(at % WIRE_STREAMS);
    if (which == 0 && each->patience > 0)
      keep_time(each);
    bool is_idle = which == WIRE_OUTPUT && !wire_is_sending(each);
    waits[at] = (struct pollfd){is_idle ? -1 : each->streams[which].descriptor,
                                which == WIRE_OUTPUT ? POLLOUT : POLLIN, 0};
  }
  if (poll(waits, (nfds_t)(count * WIRE_STREAMS), milliseconds) > 0)
    for (size_t at = 0; at < count * WIRE_STREAMS; at++)
      if (waits[at].revents)
        move_bytes(all[at / WIRE_STREAMS], (int)(at % WIRE_STREAMS));
  free(waits);
}

bool wire_take(wire *self, message *taken) {
  stream *flow = &self->streams[WIRE_INPUT];
  while (flow->bytes.length - flow->used >= NUMBER_BYTES) {
    message frame = {flow->bytes.bytes + flow->used, flow->bytes.length - flow->used, false};
    size_t length = take_index(&frame, LONGEST_MESSAGE);
    if (frame.is_damaged)
      wire_end_stream(self, WIRE_INPUT);
    if (frame.is_damaged || length > frame.left)
      return false;
    flow->used += NUMBER_BYTES + length;
    *taken = (message){frame.next, length, false};
    if (length)
      return true;
  }
  return false;
}

const char *wire_take_line(wire *self, int which) {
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

bool wire_has_ended(const wire *self) {
  return self->streams[WIRE_INPUT].descriptor < 0;
}

bool wire_is_sending(const wire *self) {
  const stream *flow = &self->streams[WIRE_OUTPUT];
  return flow->descriptor >= 0 && flow->used < flow->bytes.length;
}

void wire_close(wire *self) {
  for (int which = 0; which < WIRE_STREAMS; which++) {
    wire_end_stream(self, which);
    text_free(&self->streams[which].bytes);
  }
}
