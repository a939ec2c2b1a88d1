/* Each hash is built from a hash of fewer properties, plus the properties that it adds. */
#include "suite/identity.h"

#include "base/keys.h"
#include "base/random.h"
#include "chain/chain.h"
#include "suite/kernel/spec.h"

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
  return hash_bytes(hash, numbers, count * sizeof *numbers);
}

static uint64_t hash_text(uint64_t hash, text *words) {
  hash = hash_string(hash, text_string(words));
  text_free(words);
  return hash;
}

static uint64_t hash_arrays(uint64_t hash, const supplied_arrays *arrays) {
  for (size_t at = 0; at < arrays->count; at++)
    hash = random_bits(hash_string(hash, arrays->items[at].buffer),
                       arrays->items[at].file->survey.hash);
  return hash;
}

/* The benchmark, precision, size, parameters and seed. */
static uint64_t hash_problem(const bench_case *item) {
  text words = {0};
  case_add_problem(&words, item);
  double numbers[] = {item->precision, (double)item->settings.seed};
  return hash_numbers(hash_text(hash_string(0, item->benchmark->name), &words), numbers,
                      CLS_LENGTH(numbers));
}

static uint64_t hash_conditions(uint64_t hash, const case_settings *settings) {
  double numbers[] = {settings->scope, settings->cache};
  hash = hash_string(hash_string(hash, settings->label), settings->build_options);
  return hash_numbers(hash, numbers, CLS_LENGTH(numbers));
}

static uint64_t hash_frames(uint64_t hash, const bench_case *item) {
  double numbers[] = {item->in_flight, item->rate};
  return hash_numbers(hash, numbers, CLS_LENGTH(numbers));
}

uint64_t group_key(const bench_case *item) {
  return hash_frames(hash_conditions(hash_problem(item), &item->settings), item);
}

uint64_t problem_key(const bench_case *item) {
  const tolerance *bound = &item->settings.tolerance;
  double numbers[] = {bound->given, bound->relative, bound->absolute};
  uint64_t hash = hash_arrays(hash_numbers(hash_problem(item), numbers, CLS_LENGTH(numbers)),
                              &item->settings.inputs);
  if (benchmark_is_chain(item->benchmark)) {
    const chain *whole = chain_of(item->benchmark);
    for (size_t at = 0; at < whole->stage_count; at++)
      hash = random_bits(hash, problem_key(&whole->stages[at].item));
  }
  if (!benchmark_is_custom(item->benchmark))
    return hash;
  const kernel_spec *spec = kernel_spec_of(item->benchmark);
  return hash_arrays(random_bits(random_bits(hash, spec->digest), spec->reference_digest),
                     &spec->kernel.expected);
}

uint64_t kernels_key(const bench_case *item) {
  text pins = {0};
  keys_add_pairs(&pins, item->benchmark->knobs, item->knobs, item->pinned_knobs);
  return hash_text(hash_string(hash_conditions(problem_key(item), &item->settings), item->variant),
                   &pins);
}

uint64_t case_digest(const bench_case *item) {
  const case_settings *settings = &item->settings;
  double numbers[] = {settings->clock, settings->iterations, settings->warmup,   settings->rounds,
                      settings->noise, settings->max_time,   settings->deadline, settings->weight};
  uint64_t hash = hash_frames(hash_string(kernels_key(item), mode_names[item->memory]), item);
  return hash_numbers(hash, numbers, CLS_LENGTH(numbers));
}
