/* The tuner's search, on made-up costs. */
#include "tune/search.h"

#include "unit.h"

#include <math.h>
#include <string.h>

enum { TILE, UNROLL };
static const cls_key knobs[] = {{"tile", "", CLS_INTEGER, NULL, 1, 256, CLS_POWER_OF_TWO, NULL},
                                {"unroll", "", CLS_INTEGER, NULL, 1, 8, CLS_ANY, NULL},
                                {0}};
static const cls_benchmark benchmark = {.name = "made-up", .unit = CLS_UNIT_BYTES, .knobs = knobs};

/* The defaults are tile=4 and unroll=1, and the fastest setting is tile=64 and unroll=5. */
typedef struct {
  double wrong_tile, unbuildable_tile;
  size_t trials, most_trials;
} fake_device;

static bool run_on_fake(void *context, const bench_case *trial, outcome *result) {
  fake_device *self = context;
  if (self->most_trials && self->trials == self->most_trials)
    return false;
  self->trials++;
  *result = outcome_new(trial);
  double tile = trial->pinned_knobs >> TILE & 1 ? trial->knobs[TILE].number : 4;
  double unroll = trial->pinned_knobs >> UNROLL & 1 ? trial->knobs[UNROLL].number : 1;
  result->knobs = (knob_set){{{tile, NULL}, {unroll, NULL}}, 3};
  double seconds = 1 + fabs(log2(tile / 64)) + fabs(unroll - 5) / 10;
  *APPEND(result->samples, result->sample_count) = (sample){.figures = {1 / seconds}};
  if (tile == self->wrong_tile)
    outcome_stop(result, STATUS_MISMATCH, "y[0] is wrong");
  if (tile == self->unbuildable_tile)
    outcome_stop(result, STATUS_ERROR, "no such tile");
  return true;
}

static search_result search(fake_device *device, knob_set pins) {
  bench_case item = {&benchmark, .settings = {.max_time = 1, .timeout = 60}};
  pin_knobs(&item, &pins);
  search_result found;
  search_knobs((trial_runner){run_on_fake, device}, &item, 600, &found);
  return found;
}

static void assert_best(const search_result *found, int tile, int unroll) {
  assert_true(found->candidate_count > 0);
  assert_int_equal(found->candidates->values[TILE].number, tile);
  assert_int_equal(found->candidates->values[UNROLL].number, unroll);
}

UNIT(the_search_finds_the_fastest_setting_and_ends) {
  fake_device device = {0};
  search_result found = search(&device, (knob_set){0});
  assert_best(&found, 64, 5);
  assert_int_equal(found.tried, device.trials - 1);
  assert_true(device.trials < 2 * 9 * 8);
}

UNIT(a_pinned_knob_stays) {
  search_result found = search(&(fake_device){0}, (knob_set){{{8, NULL}}, 1 << TILE});
  assert_best(&found, 8, 5);
}

UNIT(the_search_gets_past_a_setting_that_does_not_build) {
  search_result found = search(&(fake_device){.unbuildable_tile = 16}, (knob_set){0});
  assert_best(&found, 64, 5);
  assert_true(found.rejected > 0 && found.wrong_count == 0);
}

UNIT(a_wrong_output_never_wins_and_is_reported_with_its_knobs) {
  search_result found = search(&(fake_device){.wrong_tile = 64}, (knob_set){0});
  for (size_t at = 0; at < found.candidate_count; at++)
    assert_int_not_equal(found.candidates[at].values[TILE].number, 64);
  assert_true(found.wrong_count > 0);
  assert_non_null(strstr(found.first_wrong.message, "tile=64"));
  assert_non_null(strstr(found.first_wrong.message, "y[0] is wrong"));
}

UNIT(the_search_keeps_what_it_has_when_the_device_is_lost) {
  fake_device device = {.most_trials = 4};
  search_result found = search(&device, (knob_set){0});
  assert_best(&found, 16, 1);
}
