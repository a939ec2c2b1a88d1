/* Fuzzes the messages between a supervisor and a worker. The input is read as a message of each
   kind. It also changes a valid outcome, since few random inputs get far into one. */
#include "process/protocol.h"

#include "benchmarks/list.h"
#include "run/result_row.h"

#include <stdlib.h>

/* Whatever is accepted must be safe to make a row of. */
static void read_outcome(message source, const bench_case *item) {
  outcome result;
  if (take_outcome(source, item->benchmark, &result)) {
    arena pool = {0};
    row record = {0};
    row_add_rounds(&record, &(member){*item, .rounds = &result, .round_count = 1}, &pool);
    arena_free(&pool);
  }
  outcome_free(&result);
}

/* Each three bytes of the input are a place and the byte to put there. */
static void read_changed_outcome(const uint8_t *data, size_t size, const bench_case *item) {
  outcome valid = outcome_new(item);
  valid.samples = (sample[]){{0, {1, 1, 1, 1, 1, 1, 5}}, {0, {2, 1, 1, 1, 1, 1, 6}}};
  valid.sample_count = 2;
  valid.explained =
      (explanation){true, .launches = &(explained_launch){"k", .count = 1}, .count = 1};
  text body = {0};
  put_outcome(&body, &valid);
  for (size_t at = 0; at + 3 <= size; at += 3)
    body.bytes[(data[at] * (size_t)256 + data[at + 1]) % body.length] = (char)data[at + 2];
  read_outcome((message){body.bytes, body.length, false}, item);
  text_free(&body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bench_case item = {.benchmark = builtin_benchmarks.benchmarks[0]};
  message source = {(const char *)data, size, false}, rest = source, frame;
  while (take_frame(&rest, &frame)) {
  }
  device_listing listing;
  take_listing(source, &listing);
  free(listing.items);
  kernel_signature signature;
  take_signature(source, &signature);
  free(signature.arguments);
  take_failure(source, &(worker_failure){0});
  take_request(source, NULL, &(worker_request){0});
  read_outcome(source, &item);
  read_changed_outcome(data, size, &item);
  return 0;
}
