/* Walks the combinations of the stages depth first, and fits each stage to the one before it. */
#include "suite/expand/chains.h"

#include "base/random.h"
#include "chain/descriptor.h"
#include "chain/link.h"
#include "plugin/job_data.h"
#include "plugin/plan.h"
#include "suite/expand/arrays.h"
#include "suite/expand/combination.h"
#include "suite/expand/shape_checks.h"
#include "suite/expand/stage.h"
#include "suite/identity.h"
#include "suite/limits.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
  chain *described;
  uint64_t hash;
} found_chain;

typedef struct {
  expansion *work;
  failure *error;
  const node *written;
  const char *build_options;
  size_t count;
  stage_entry entries[MAX_STAGES];
  const char *inputs[MAX_STAGES][MAX_ARGUMENTS + 1]; /* the names that each stage has */
  /* The choice so far. */
  chain_stage stages[MAX_STAGES];
  const axis_value *picked[MAX_STAGES][MAX_AXES];
  found_chain *found;
  size_t found_count;
} walker;

/* Each stage has its own copy of an inherited node, but the copies share their items. */
static bool are_one_list(const axis *a, const axis *b) {
  return a->target.key == b->target.key && a->written->items == b->written->items &&
         (!a->target.name || strcasecmp(a->target.name, b->target.name) == 0);
}

/* A list that several stages inherit is one axis: precision: [fp16, fp32] makes two chains. */
static bool agrees_with_earlier(const walker *self, size_t depth) {
  const entry *own = self->entries[depth].source;
  for (size_t line = 0; line < own->axis_count; line++) {
    const axis *shared = own->axes[line];
    for (size_t at = 0; at < depth && shared->target.is_inherited && shared->values.count > 1;
         at++) {
      const entry *other = self->entries[at].source;
      for (size_t each = 0; each < other->axis_count; each++)
        if (other->axes[each]->target.is_inherited && are_one_list(other->axes[each], shared) &&
            value_compare(self->picked[at][each], self->picked[depth][line]) != 0)
          return false;
    }
  }
  return true;
}

static bool take_stages(walker *self, size_t count) {
  if (count > self->work->stages_left)
    return node_fail(self->written, self->error,
                     "this entry takes the suites' chains past the limit of %d stages in all",
                     MAX_CHAINED_STAGES);
  self->work->stages_left -= count;
  return true;
}

/* A stage may take its precision from its input, so different choices can give the same chain. */
static bool keep_chain(walker *self) {
  uint64_t hash = 0;
  for (size_t at = 0; at < self->count; at++)
    hash = random_bits(hash, kernels_key(&self->stages[at].item));
  for (size_t at = 0; at < self->found_count; at++)
    if (self->found[at].hash == hash)
      return true;
  /* Only the last stage is new in each chain, and that has been counted. */
  if (!take_stages(self, self->count - 1))
    return false;
  chain *described = chain_describe(self->stages, self->count, self->build_options,
                                    &self->work->input.store->pool);
  if (!described)
    return node_fail(self->written, self->error, "the stages pin more than the limit of %d knobs",
                     MAX_KNOBS);
  described->origin = self->written;
  *APPEND(self->found, self->found_count) = (found_chain){described, hash};
  return true;
}

static bool refuse_rule(const walker *self, size_t depth, const job *previous, const char *rule) {
  const chain_stage *stage = &self->stages[depth];
  text message = {0};
  add_stage_output(&message, previous, stage[-1].name);
  text_format(&message, ", but %s cannot be ", stage->name);
  case_add_problem(&message, &stage->item);
  node_fail(self->entries[depth].culprit, self->error, "%s: %s", text_string(&message), rule);
  text_free(&message);
  return false;
}

static bool check_link(const walker *self, size_t depth, const job *previous, const job *plan) {
  const chain_stage *stage = &self->stages[depth];
  text misfit = {0};
  if (!stages_fit(previous, stage[-1].name, plan, stage->name, &misfit))
    node_fail(self->entries[depth].culprit, self->error, "%s", text_string(&misfit));
  text_free(&misfit);
  if (self->error->failed)
    return false;
  const supplied_array *given = supplied_input(&stage->item, &stage_input(plan)->spec);
  return !given || stage->item.settings.inputs.folder ||
         node_fail(&(node){.source = given->place}, self->error,
                   "%s gets %s from %s, so no file can give it", stage->name, given->buffer,
                   stage[-1].name);
}

/* Returns false on an error, or where a user's kernel does not want the case. */
static bool fit_stage(walker *self, size_t depth, const job *previous) {
  const stage_entry *source = &self->entries[depth];
  chain_stage *stage = &self->stages[depth];
  bench_case *item = &stage->item;
  if (!stage_output(previous))
    return node_fail(source->culprit, self->error, "%s has no output to pass on to %s",
                     stage[-1].name, stage->name);
  stage_infer(item, previous, source->open);
  if (benchmark_is_custom(item->benchmark) && !custom_is_wanted(item, self->error))
    return false;
  const char *rule = case_broken_rule(item);
  if (rule)
    return refuse_rule(self, depth, previous, rule);
  bench_case implied = *item;
  stage->has_own_size = !stage_infer(&implied, previous, (open_values){.size = true}) ||
                        memcmp(implied.size, item->size, sizeof item->size) != 0;
  return check_case_shapes(&self->work->input, source->source, item, self->inputs[depth]);
}

static bool extend(walker *self, size_t depth, const job *previous);

/* `previous` is the plan of the stage before, or NULL if there is none or the chain is skipped. */
static bool try_combination(walker *self, size_t depth, size_t number, const job *previous) {
  const entry *source = self->entries[depth].source;
  chain_stage *stage = &self->stages[depth];
  *stage = (chain_stage){.name = self->entries[depth].name};
  if (depth == 0 || !combination_is_offered(source, number, &stage->item))
    combination_case(source, number, &stage->item);
  if (stage->item.skip_reason[0] || (depth && !previous))
    return extend(self, depth + 1, NULL);
  if (previous && !fit_stage(self, depth, previous))
    return !self->error->failed;
  job *plan = job_plan_problem(&stage->item);
  bool fine = (!plan->stop.failed || plan->is_skipped ||
               node_fail(source->where, self->error, "%s: %s", stage->name, plan->stop.message)) &&
              (!previous || check_link(self, depth, previous, plan)) &&
              extend(self, depth + 1, plan);
  job_free(plan);
  return fine;
}

static bool extend(walker *self, size_t depth, const job *previous) {
  if (depth == self->count)
    return keep_chain(self);
  const stage_entry *stage = &self->entries[depth];
  for (size_t number = 0; number < stage->source->combinations; number++) {
    combination_values(stage->source, number, self->picked[depth]);
    if (stage->kept[number] && agrees_with_earlier(self, depth) &&
        !(take_stages(self, 1) && try_combination(self, depth, number, previous)))
      return false;
  }
  return true;
}

static bool read_stages(walker *self, const key_source *top) {
  const key_source *listing = key_source_find(top, KEY_STAGES, NULL);
  const node *list = listing ? listing->written[KEY_STAGES] : NULL;
  if (!node_length(list))
    return node_fail(list ? list : self->written, self->error,
                     "a chain needs a list under stages, such as [{benchmark: conv2d}, "
                     "{benchmark: relu}]");
  if (node_length(list) > MAX_STAGES)
    return node_fail(node_item(list, MAX_STAGES), self->error, "past the limit of %d stages",
                     MAX_STAGES);
  for (; self->count < node_length(list); self->count++)
    if (!stage_read(self->work, node_item(list, self->count), top, self->entries, self->count,
                    &self->entries[self->count]))
      return false;
  return true;
}

/* Which files a later stage has a use for is known only once all its cases have been seen. */
static bool keep_used_inputs(walker *self) {
  for (size_t at = 1; at < self->count; at++) {
    supplied_arrays *inputs = &self->entries[at].source->settings.inputs;
    if (self->inputs[at][0] &&
        !arrays_keep_used(&self->work->input, inputs, "input buffer", self->inputs[at]))
      return false;
    for (size_t each = 0; each < self->found_count; each++)
      self->found[each].described->stages[at].item.settings.inputs = *inputs;
  }
  return true;
}

static bool add_found(walker *self, const key_source *top, const inherited_keys *from) {
  expansion *work = self->work;
  if (!self->found_count)
    return node_fail(self->written, self->error,
                     "no chain is left: the stages' exclude and require remove them all");
  for (size_t at = 0; at < self->found_count; at++) {
    shared_axes shared = {0};
    entry *added = entry_read(&work->input, self->written, top,
                              &self->found[at].described->benchmark, &shared, &work->cases_left);
    if (!added || !add_cases(work, added, top, &shared, from))
      return false;
  }
  return true;
}

bool add_chains(expansion *work, const node *written, key_source *own, const key_source *top,
                const inherited_keys *from) {
  /* The stages inherit the entry's keys, which are so checked as those of `defaults` are. */
  key_source inherited;
  if (!key_source_read(&work->input, written, FROM_DEFAULTS, &inherited))
    return false;
  own->excluded = inherited.excluded;
  walker *self = heap_allocate(1, sizeof *self);
  self->work = work;
  self->error = work->input.error;
  self->written = written;
  self->build_options = key_source_settings(top, &chain_benchmark).build_options;
  bool fine = read_stages(self, top) && extend(self, 0, NULL) && keep_used_inputs(self) &&
              add_found(self, top, from);
  for (size_t at = 0; at < self->count; at++)
    free(self->entries[at].kept);
  free(self->found);
  free(self);
  return fine;
}
