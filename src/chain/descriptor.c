/* A chain's size and precision are its first stage's. All else that defines it is in `params`, as
   in "stages=conv2d+relu+maxpool conv2d.k=5". */
#include "chain/descriptor.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/keys.h"
#include "base/names.h"
#include "custom/kernel.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { LONGEST_NAME = 60 };

/* The name is part of file names and of NAME.KEY=VALUE pairs, and a plus sign joins stages. */
const char *chain_name_stage(const cls_benchmark *benchmark, const char *const *earlier,
                             size_t count, arena *pool) {
  char *plain = arena_copy(pool, benchmark_is_custom(benchmark) ? benchmark->variants->name
                                                                : benchmark->name);
  plain[strnlen(plain, LONGEST_NAME)] = '\0';
  for (char *letter = plain; *letter; letter++)
    if (!isalnum((unsigned char)*letter) && !strchr("-:#", *letter))
      *letter = '_';
  const char *taken[MAX_STAGES + 1] = {0}, *name = plain;
  memcpy(taken, earlier, count * sizeof *taken);
  for (unsigned number = 2; names_find(taken, name) >= 0; number++)
    name = arena_format(pool, "%s#%u", plain, number);
  return name;
}

const char *name_within_stage(const char *stage, const char *name) {
  size_t length = strlen(stage);
  return strncasecmp(name, stage, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

/* Leaves out what follows from the rest: defaults, and a size that the stage's input implies. */
static void add_stage_params(text *params, const chain *self, const chain_stage *stage,
                             const char *build_options) {
  const bench_case *item = &stage->item;
  if (stage->has_own_size) {
    text_format(params, " %s.size=", stage->name);
    case_add_size(params, item);
  }
  if (item->precision != self->stages->item.precision)
    text_format(params, " %s.precision=%s", stage->name, precision_name(item->precision));
  const cls_key *keys = item->benchmark->params;
  uint64_t changed = 0;
  for (size_t at = 0; at < keys_count(keys); at++)
    if (!keys[at].fallback || !key_is_default(&keys[at], item->params[at]))
      changed |= UINT64_C(1) << at;
  text pairs = {0};
  keys_add_pairs(&pairs, keys, item->params, changed);
  for (char *rest = pairs.length ? pairs.bytes : NULL; rest;)
    text_format(params, " %s.%s", stage->name, strsep(&rest, " "));
  text_free(&pairs);
  if (strcmp(item->settings.build_options, build_options) == 0)
    return;
  text_format(params, " %s.build_options=", stage->name);
  for (const char *letter = item->settings.build_options; *letter; letter++)
    text_add_bytes(params, isspace((unsigned char)*letter) ? "," : letter, 1);
}

static const char *names_of(const chain *self, arena *pool) {
  text names = {0};
  for (size_t at = 0; at < self->stage_count; at++) {
    text_separate(&names, "+");
    text_add(&names, self->stages[at].name);
  }
  return keep_text(&names, pool);
}

static const char *params_of(const chain *self, const char *build_options, arena *pool) {
  text params = {0};
  text_format(&params, "stages=%s", self->stage_names);
  for (size_t at = 0; at < self->stage_count; at++)
    add_stage_params(&params, self, &self->stages[at], build_options);
  return keep_text(&params, pool);
}

/* The stages' common variant, or else all of them: naive+tuned. Users' kernels have none. */
static const char *variant_of(const chain *self, arena *pool) {
  text all = {0};
  const char *common = NULL;
  bool differ = false;
  for (const chain_stage *each = self->stages; each < self->stages + self->stage_count; each++) {
    if (benchmark_is_custom(each->item.benchmark))
      continue;
    differ |= common && strcmp(common, each->item.variant) != 0;
    common = each->item.variant;
    text_separate(&all, "+");
    text_add(&all, common);
  }
  const char *joined = keep_text(&all, pool);
  return differ ? joined : common ? common : chain_benchmark.variants->name;
}

/* A long chain has no room for all its stages' knobs. `shape` sets the defaults of the others. */
typedef enum { KNOB_PINNED, KNOB_SHAPE, KNOB_OTHER } knob_priority;

static knob_priority priority_of(const bench_case *item, size_t knob) {
  if (item->pinned_knobs >> knob & 1)
    return KNOB_PINNED;
  return strcmp(item->benchmark->knobs[knob].name, "shape") == 0 ? KNOB_SHAPE : KNOB_OTHER;
}

/* Adds the knobs of one priority. Returns whether there is room for all. */
static bool add_knobs(chain *self, knob_priority priority, arena *pool) {
  bool pinned = priority == KNOB_PINNED;
  size_t count = keys_count(self->knobs);
  for (size_t stage = 0; stage < self->stage_count; stage++) {
    const bench_case *item = &self->stages[stage].item;
    for (size_t knob = 0; knob < keys_count(item->benchmark->knobs); knob++) {
      if (priority_of(item, knob) != priority)
        continue;
      if (count == MAX_KNOBS)
        return false;
      cls_key *added = &self->knobs[count];
      *added = item->benchmark->knobs[knob];
      added->name = arena_format(pool, "%s.%s", self->stages[stage].name, added->name);
      self->knob_owners[count].stage = (uint8_t)stage;
      self->knob_owners[count].knob = (uint8_t)knob;
      self->pins.values[count] = item->knobs[knob];
      self->pins.known |= (uint64_t)pinned << count++;
    }
  }
  return true;
}

chain *chain_describe(const chain_stage *stages, size_t count, const char *build_options,
                      arena *pool) {
  chain *self = arena_allocate(pool, 1, sizeof *self);
  self->stages =
      memcpy(arena_allocate(pool, count, sizeof *stages), stages, count * sizeof *stages);
  self->stage_count = count;
  if (!add_knobs(self, KNOB_PINNED, pool))
    return NULL;
  add_knobs(self, KNOB_SHAPE, pool);
  add_knobs(self, KNOB_OTHER, pool); /* any that are left over keep their defaults for the device */
  self->stage_names = names_of(self, pool);
  self->params = params_of(self, build_options, pool);
  self->variants[0] = chain_benchmark.variants[0];
  self->variants[0].name = variant_of(self, pool);
  self->skip_reason = "";
  for (size_t at = count; at-- > 0;)
    if (stages[at].item.skip_reason[0])
      self->skip_reason = self->stages[at].item.skip_reason;
  const bench_case *first = &stages->item;
  bench_case sized = *first;
  sized.foreign_size[0] = '\0';
  text size = {0};
  case_add_size(&size, &sized);
  self->benchmark = chain_benchmark;
  self->benchmark.size_kind = first->benchmark->size_kind;
  self->benchmark.default_size = keep_text(&size, pool);
  self->benchmark.precisions = CLS_BIT(first->precision);
  self->benchmark.knobs = self->knobs;
  self->benchmark.variants = self->variants;
  return self;
}

void chain_complete_case(bench_case *item) {
  const chain *self = chain_of(item->benchmark);
  item->stage_params = self->params;
  pin_knobs(item, &self->pins);
  snprintf(item->skip_reason, sizeof item->skip_reason, "%s", self->skip_reason);
  memcpy(item->foreign_size, self->stages->item.foreign_size, sizeof item->foreign_size);
}
