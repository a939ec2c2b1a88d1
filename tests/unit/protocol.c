/* What a supervisor makes of a worker's replies, whole or damaged. */
#include "process/protocol.h"

#include "unit.h"

#include <math.h>
#include <string.h>

static const char *const paths[] = {"cpu", "gpu", NULL};
static const cls_key knobs[] = {{"path", "", CLS_WORD, NULL, 0, 0, CLS_ANY, paths}, {0}};
static const cls_benchmark benchmark = {.name = "made-up", .knobs = knobs};

static outcome measured(void) {
  outcome result = outcome_new(&(bench_case){.benchmark = &benchmark});
  result.knobs = (knob_set){{{1, paths[1]}}, 1};
  result.verified = (verification){"full", 1e-7, 1e-6, {UINT64_MAX - 1}};
  outcome_warn(&result, "throttled");
  for (int at = 0; at < 3; at++)
    *APPEND(result.samples, result.sample_count) =
        (sample){0, {7.5, NAN, NAN, NAN, 1, NAN, NAN, 2 + at}};
  result.explained.is_given = true;
  *APPEND(result.explained.launches, result.explained.count) =
      (explained_launch){"rows", 4096, 0.5, 2, {8, 4, 1}, {0}, NAN, 64, 256, 32};
  text_add(&result.explained.build_log, "a warning");
  return result;
}

static bool is_accepted(outcome sent) {
  text body = {0};
  put_outcome(&body, &sent);
  outcome taken;
  bool is_whole = take_outcome((message){body.bytes, body.length, false}, &benchmark, &taken);
  outcome_free(&taken);
  outcome_free(&sent);
  text_free(&body);
  return is_whole;
}

UNIT(an_outcome_arrives_as_it_was_sent) {
  outcome sent = measured(), taken;
  text body = {0};
  put_outcome(&body, &sent);
  assert_true(take_outcome((message){body.bytes, body.length, false}, &benchmark, &taken));
  assert_ptr_equal(taken.knobs.values[0].word, paths[1]);
  assert_true(taken.verified.hashes[0] == UINT64_MAX - 1 && taken.sample_count == 3);
  assert_true(taken.samples[2].figures[SERIES_TOTAL] == 4);
  assert_true(taken.explained.count == 1 && taken.explained.launches->global[1] == 4);
  assert_string_equal(text_string(&taken.explained.build_log), "a warning");
  assert_string_equal(taken.warnings, "throttled");
  outcome_free(&sent);
  outcome_free(&taken);
  text_free(&body);
}

UNIT(an_outcome_that_is_cut_short_is_refused) {
  outcome sent = measured(), taken;
  text body = {0};
  put_outcome(&body, &sent);
  for (size_t kept = 0; kept < body.length; kept++) {
    assert_false(take_outcome((message){body.bytes, kept, false}, &benchmark, &taken));
    outcome_free(&taken);
  }
  outcome_free(&sent);
  text_free(&body);
}

UNIT(an_outcome_that_cannot_be_true_is_refused) {
  outcome sent = measured();
  sent.sample_count = 0;
  assert_false(is_accepted(sent));
  sent = measured();
  sent.samples[1].figures[SERIES_VALUE] = INFINITY;
  assert_false(is_accepted(sent));
  sent = measured();
  sent.knobs.values[0].number = 2;
  assert_false(is_accepted(sent));
  sent = measured();
  sent.explained.launches->dimensions = 4;
  assert_false(is_accepted(sent));
  sent = measured();
  sent.status = STATUS_COUNT;
  assert_false(is_accepted(sent));
}

UNIT(no_changed_byte_of_a_frame_gives_a_message) {
  outcome sent = measured();
  text body = {0}, stream = {0};
  put_outcome(&body, &sent);
  put_frame(&stream, &body);
  for (size_t at = 0; at <= stream.length; at++) {
    stream.bytes[at] ^= (char)0x80; /* the last one is the zero behind the frame */
    message rest = {stream.bytes, stream.length, false}, taken;
    assert_int_equal(take_frame(&rest, &taken), at == stream.length);
    stream.bytes[at] ^= (char)0x80;
  }
  outcome_free(&sent);
  text_free(&body);
  text_free(&stream);
}
