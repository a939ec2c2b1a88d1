/* One function describes each message, and both writes and reads it, so the two cannot disagree. */
#include "process/protocol.h"

#include "base/clock.h"
#include "base/keys.h"
#include "process/codec.h"

#include <math.h>

static void code_kind(codec *self, message_kind kind) {
  codec_require(self, code_index(self, kind, MESSAGE_KINDS) == kind);
}

static size_t count_words(const cls_key *key) {
  size_t count = 0;
  while (key->words && key->words[count])
    count++;
  return count;
}

static uint64_t code_knob_bits(codec *self, const cls_key *keys, uint64_t bits) {
  bits = code_bits(self, bits);
  bool are_known = self->body || keys_count(keys) == MAX_KNOBS || !(bits >> keys_count(keys));
  codec_require(self, are_known);
  return are_known ? bits : 0;
}

/* A word travels as its position among its key's words. `keys` is needed only for reading. */
static void code_knobs(codec *self, const cls_key *keys, knob_set *knobs) {
  knobs->known = code_knob_bits(self, keys, knobs->known);
  for (size_t at = 0; at < MAX_KNOBS; at++) {
    cls_value *value = &knobs->values[at];
    if (!(knobs->known >> at & 1))
      continue;
    bool is_word = code_flag(self, value->word);
    value->number = code_number(self, value->number);
    if (self->body)
      continue;
    codec_require(self, is_word
                            ? value->number >= 0 && value->number < (double)count_words(&keys[at])
                            : isfinite(value->number));
    value->word =
        is_word && !self->source.is_damaged ? keys[at].words[(size_t)value->number] : NULL;
  }
}

static void code_device(codec *self, device_summary *device) {
  device->index = code_index(self, device->index, UINT16_MAX);
  code_chars(self, device->name, sizeof device->name);
  code_chars(self, device->version, sizeof device->version);
  code_chars(self, device->driver, sizeof device->driver);
  code_chars(self, device->platform, sizeof device->platform);
  device->is_gpu = code_flag(self, device->is_gpu);
  device->is_cpu = code_flag(self, device->is_cpu);
  device->shares_host_memory = code_flag(self, device->shares_host_memory);
  device->compute_units = code_bits(self, device->compute_units);
  device->global_bytes = code_bits(self, device->global_bytes);
  device->precisions = code_bits(self, device->precisions);
  device->modes = code_bits(self, device->modes);
}

static void code_verification(codec *self, verification *verified) {
  code_chars(self, verified->method, sizeof verified->method);
  verified->error = code_number(self, verified->error);
  verified->tolerance = code_number(self, verified->tolerance);
  for (size_t set = 0; set < MAX_DATA_SETS; set++)
    verified->hashes[set] = code_bits(self, verified->hashes[set]);
}

static int code_count_or_auto(codec *self, int count) {
  return (int)code_index(self, (size_t)(count - COUNT_AUTO), MAX_ITERATIONS + 2) + COUNT_AUTO;
}

/* The worker expands the case itself. What the supervisor may have changed follows its index. */
static void code_case(codec *self, const suite_set *suites, bench_case *item) {
  size_t index = code_index(self, item->index, suites ? suites_count(suites) : 0);
  if (self->source.is_damaged)
    return;
  if (suites)
    suites_case(suites, index, item);
  knob_set pins = pins_of(item);
  code_knobs(self, item->benchmark->knobs, &pins);
  pin_knobs(item, &pins);
  code_knobs(self, item->benchmark->knobs, &item->baseline_knobs);
  item->in_flight = (unsigned)code_index(self, item->in_flight - 1, MAX_IN_FLIGHT) + 1;
  item->rate = code_number(self, item->rate);
  case_settings *settings = &item->settings;
  settings->scope = (case_scope)code_index(self, settings->scope, SCOPE_KERNEL + 1);
  settings->iterations = code_count_or_auto(self, settings->iterations);
  settings->warmup = code_count_or_auto(self, settings->warmup);
  settings->noise = code_number(self, settings->noise);
  settings->max_time = code_number(self, settings->max_time);
  settings->cooldown_seconds = code_number(self, settings->cooldown_seconds);
}

static void code_request(codec *self, const suite_set *suites, worker_request *request) {
  request->kind = (message_kind)code_index(self, request->kind, REQUEST_SIGNATURE + 1);
  request->timeout = code_number(self, request->timeout);
  request->library = code_string(self, request->library);
  if (request->kind == REQUEST_DEVICES)
    return;
  if (request->kind == REQUEST_SIGNATURE)
    request->entry = code_string(self, request->entry);
  code_device(self, &request->device);
  case_turn *turn = &request->turn;
  turn->dump_folder = code_string(self, turn->dump_folder);
  turn->problem = code_bits(self, turn->problem);
  turn->share = code_number(self, turn->share);
  turn->checks_wanted = code_index(self, turn->checks_wanted, MAX_ITERATIONS);
  turn->has_several_rounds = code_flag(self, turn->has_several_rounds);
  turn->exports = code_flag(self, turn->exports);
  turn->explains = code_flag(self, turn->explains);
  code_verification(self, &turn->known);
  code_pick_history(self, &turn->picks);
  if (self->body || suites)
    code_case(self, suites, &turn->item);
  else
    self->source.left = 0;
}

static void code_listing(codec *self, device_listing *listing) {
  code_kind(self, REPLY_DEVICES);
  listing->code = (exit_code)code_index(self, listing->code, EXIT_NOT_WRITTEN + 1);
  code_error(self, &listing->error);
  listing->fingerprint = code_bits(self, listing->fingerprint);
  listing->count = code_count(self, listing->count, (size_t)16 * NUMBER_BYTES);
  if (!self->body)
    listing->items = heap_allocate(listing->count, sizeof *listing->items);
  for (size_t at = 0; at < listing->count; at++)
    code_device(self, &listing->items[at]);
  codec_require(self, listing->code == EXIT_FINE ? listing->count > 0 : listing->error.failed);
}

/* Two machines' clocks are unrelated, so the moment at which a sample ended travels as its age. */
static void code_samples(codec *self, outcome *result) {
  double now = clock_seconds();
  result->sample_count = code_count(self, result->sample_count, sizeof(sample));
  if (!self->body)
    result->samples = heap_allocate(result->sample_count, sizeof(sample));
  for (size_t at = 0; at < result->sample_count; at++) {
    sample each = result->samples[at];
    each.ended_at = now - code_number(self, now - each.ended_at);
    for (series which = 0; which < SERIES_COUNT; which++) {
      double figure = each.figures[which] = code_number(self, each.figures[which]);
      bool may_lack = which != SERIES_VALUE && which != SERIES_TOTAL;
      codec_require(self, isnan(figure) ? may_lack : isfinite(figure) && figure >= 0);
    }
    if (!self->body)
      result->samples[at] = each;
  }
  codec_require(self, (result->status == STATUS_OK) == (result->sample_count > 0));
}

static void code_outcome(codec *self, const cls_key *knobs, outcome *result) {
  code_kind(self, REPLY_OUTCOME);
  result->status = (row_status)code_index(self, result->status, STATUS_COUNT);
  codec_require(self, result->status != STATUS_UNVERIFIED); /* see outcome_row_status */
  code_chars(self, result->reason, sizeof result->reason);
  code_chars(self, result->warnings, sizeof result->warnings);
  code_verification(self, &result->verified);
  result->host_probe_seconds = code_number(self, result->host_probe_seconds);
  result->frames_per_second = code_number(self, result->frames_per_second);
  result->processor_seconds = code_number(self, result->processor_seconds);
  result->work = code_number(self, result->work);
  result->drift = code_number(self, result->drift);
  result->checks = code_index(self, result->checks, (size_t)4 * MAX_ITERATIONS);
  result->build_seconds = code_number(self, result->build_seconds);
  result->by_events = code_flag(self, result->by_events);
  result->value_on_host = code_flag(self, result->value_on_host);
  result->device_failed = code_flag(self, result->device_failed);
  code_error(self, &result->dump_error);
  code_knobs(self, knobs, &result->knobs);
  result->calibrated_knobs = code_knob_bits(self, knobs, result->calibrated_knobs);
  result->unused_knobs = code_knob_bits(self, knobs, result->unused_knobs);
  result->stage_count = code_index(self, result->stage_count, MAX_STAGES + 1);
  for (size_t at = 0; at < result->stage_count; at++) {
    result->stage_seconds[at] = code_number(self, result->stage_seconds[at]);
    codec_require(self, isfinite(result->stage_seconds[at]) && result->stage_seconds[at] >= 0);
  }
  code_pick_history(self, &result->picks);
  conditions *sensed = &result->sensed;
  sensed->temperature_c = code_number(self, sensed->temperature_c);
  sensed->gpu_mhz = code_number(self, sensed->gpu_mhz);
  sensed->energy_j = code_number(self, sensed->energy_j);
  sensed->energy_seconds = code_number(self, sensed->energy_seconds);
  code_chars(self, sensed->governors, sizeof sensed->governors);
  code_samples(self, result);
  code_text(self, &result->log);
  code_explanation(self, &result->explained);
}

static void code_failure(codec *self, worker_failure *failed) {
  code_kind(self, REPLY_FAILURE);
  failed->status =
      code_flag(self, failed->status == STATUS_TIMEOUT) ? STATUS_TIMEOUT : STATUS_CRASHED;
  failed->had_device = code_flag(self, failed->had_device);
  failed->was_picking = code_flag(self, failed->was_picking);
  code_error(self, &failed->cause);
}

message_kind message_kind_of(message source) {
  size_t kind = take_index(&source, MESSAGE_KINDS);
  return source.is_damaged ? MESSAGE_KINDS : (message_kind)kind;
}

void put_request(text *body, const worker_request *request) {
  worker_request copy = *request;
  code_request(&(codec){.body = body}, NULL, &copy);
}

void put_listing(text *body, const device_listing *listing) {
  device_listing copy = *listing;
  code_listing(&(codec){.body = body}, &copy);
}

void put_outcome(text *body, const outcome *result) {
  outcome copy = *result;
  code_outcome(&(codec){.body = body}, NULL, &copy);
}

void put_signature(text *body, const kernel_signature *signature) {
  kernel_signature copy = *signature;
  codec self = {.body = body};
  code_kind(&self, REPLY_SIGNATURE);
  code_signature(&self, &copy);
}

void put_failure(text *body, const worker_failure *failed) {
  worker_failure copy = *failed;
  code_failure(&(codec){.body = body}, &copy);
}

bool take_request(message source, const suite_set *suites, worker_request *request) {
  codec self = {.source = source};
  *request = (worker_request){0};
  code_request(&self, suites, request);
  return codec_is_whole(&self);
}

bool take_listing(message source, device_listing *listing) {
  codec self = {.source = source};
  *listing = (device_listing){0};
  code_listing(&self, listing);
  return codec_is_whole(&self);
}

bool take_outcome(message source, const cls_benchmark *benchmark, outcome *result) {
  codec self = {.source = source};
  *result = (outcome){0};
  code_outcome(&self, benchmark->knobs, result);
  return codec_is_whole(&self);
}

bool take_signature(message source, kernel_signature *signature) {
  codec self = {.source = source};
  *signature = (kernel_signature){0};
  code_kind(&self, REPLY_SIGNATURE);
  code_signature(&self, signature);
  return codec_is_whole(&self);
}

bool take_failure(message source, worker_failure *failed) {
  codec self = {.source = source};
  *failed = (worker_failure){0};
  code_failure(&self, failed);
  return codec_is_whole(&self);
}
