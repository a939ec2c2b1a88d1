/* Finds the size that matches the files' shapes by planning each candidate, since only a plan knows
 * the shapes of its buffers. */
#include "suite/expand/shape_checks.h"

#include "base/elements.h"
#include "base/keys.h"
#include "chain/chain.h"
#include "plugin/job_data.h"
#include "plugin/plan.h"
#include "suite/expand/arrays.h"
#include "suite/expand/combination.h"
#include "suite/kernel/spec.h"

enum { MOST_EXTENTS = 24 };

typedef struct {
  double values[MOST_EXTENTS];
  size_t count;
} extent_list;

typedef enum { FIT_EXACTLY, FIT_BY_LENGTH } strictness;

static supplied_array *file_for(const bench_case *item, const cls_buffer *spec, bool is_expected) {
  if (!is_expected)
    return supplied_input(item, spec);
  return benchmark_is_custom(item->benchmark) && role_is_checked(spec->role)
             ? supplied_find(&custom_of(item->benchmark)->expected, spec->name)
             : NULL;
}

static bool size_suits(bench_case item, const double *extents, strictness level) {
  for (size_t dimension = 0; dimension < MAX_RANK; dimension++)
    item.size[dimension] = cls_max(1, (uint64_t)extents[dimension]);
  if (size_overflows(extents) || case_broken_rule(&item))
    return false;
  job *plan = job_plan_problem(&item);
  bool suits = !plan->stop.failed;
  for (size_t at = 0; at < 2 * plan->buffer_count; at++) {
    const cls_buffer *spec = &plan->buffers[at / 2].spec;
    const supplied_array *given = file_for(&item, spec, at % 2);
    suits = suits && (!given || supplied_shape_fits(given->file, spec, level == FIT_EXACTLY));
  }
  job_free(plan);
  return suits;
}

static void add_extent(extent_list *list, double value) {
  for (size_t at = 0; at < list->count; at++)
    if (list->values[at] == value)
      return;
  if (list->count < MOST_EXTENTS)
    list->values[list->count++] = value;
}

static void add_extents(extent_list *list, const supplied_arrays *arrays, cls_size_kind kind) {
  for (size_t at = 0; at < arrays->count; at++) {
    const npy_header *header = &arrays->items[at].file->header;
    for (size_t dimension = 0; dimension < header->rank; dimension++)
      add_extent(list, (double)header->shape[dimension]);
    if (kind == CLS_SIZE_COUNT)
      add_extent(list, (double)header->count / (header->is_complex ? 2 : 1));
    if (kind == CLS_SIZE_BYTES)
      add_extent(list, (double)header->count * (double)cls_type_bytes(header->type));
  }
}

/* Returns how many of the sizes made of these extents suit; `first` gets the first that does. */
static size_t count_sizes(const bench_case *item, const extent_list *list, strictness level,
                          double first[MAX_RANK]) {
  double extents[MAX_RANK] = {1};
  size_fit(item->benchmark->size_kind, extents);
  size_t rank = size_rank(extents), total = 1, found = 0;
  for (size_t dimension = 0; dimension < rank; dimension++)
    total *= list->count;
  for (size_t number = 0; number < total; number++) {
    for (size_t dimension = rank, rest = number; dimension-- > 0; rest /= list->count)
      extents[dimension] = list->values[rest % list->count];
    if (size_suits(*item, extents, level) && found++ == 0)
      memcpy(first, extents, sizeof extents);
  }
  return found;
}

/* A flat buffer of h * w elements suits both HxW and WxH, and the file's own order comes first. */
static bool find_size(const bench_case *item, double size[MAX_RANK]) {
  cls_size_kind kind = item->benchmark->size_kind;
  extent_list list = {0};
  add_extents(&list, &item->settings.inputs, kind);
  if (benchmark_is_custom(item->benchmark))
    add_extents(&list, &custom_of(item->benchmark)->expected, kind);
  size_t found = count_sizes(item, &list, FIT_EXACTLY, size);
  if (found)
    return found == 1;
  found = count_sizes(item, &list, FIT_BY_LENGTH, size);
  return found == 1 || (found == 2 && kind == CLS_SIZE_IMAGE && size[0] == list.values[0] &&
                        size[1] == list.values[1]);
}

static void add_shapes(text *target, const supplied_arrays *arrays) {
  for (size_t at = 0; at < arrays->count; at++) {
    const npy_header *header = &arrays->items[at].file->header;
    text_separate(target, ", ");
    text_format(target, "%s is ", arrays->items[at].written);
    npy_add_shape(target, header->shape, header->rank);
  }
}

static bool refuse_files(const reader *input, const entry *source, const bench_case *item) {
  text shapes = {0};
  add_shapes(&shapes, &item->settings.inputs);
  if (benchmark_is_custom(item->benchmark))
    add_shapes(&shapes, &custom_of(item->benchmark)->expected);
  if (keys_count(item->benchmark->params))
    text_add(&shapes, ", with ");
  case_add_params(&shapes, item);
  node_fail(source->where, input->error,
            "the files' shapes disagree, or imply no single size of %s, so give sizes: %s",
            item->benchmark->name, text_string(&shapes));
  text_free(&shapes);
  return false;
}

/* The first that is offered, and if possible meets `require`: another's formulas may have no value.
 */
static size_t choose_combination(const entry *source, bench_case *item) {
  size_t first = source->combinations;
  for (size_t number = 0; number < source->combinations; number++) {
    if (!combination_is_offered(source, number, item))
      continue;
    if (!benchmark_is_custom(source->benchmark) || custom_is_wanted(item, &(failure){0}))
      return number;
    first = (size_t)cls_min(first, number);
  }
  if (first < source->combinations)
    combination_is_offered(source, first, item);
  return first;
}

bool size_from_shapes(const reader *input, const entry *source, const node **size) {
  bench_case item = {0};
  size_t number = choose_combination(source, &item);
  *size = NULL;
  bool is_custom = benchmark_is_custom(source->benchmark);
  if (number == source->combinations || (is_custom && !kernel_spec_of(item.benchmark)->needs_size))
    return true;
  double usual[MAX_RANK] = {0}, doubled[MAX_RANK] = {0}, found[MAX_RANK] = {0};
  for (size_t dimension = 0; dimension < MAX_RANK; dimension++)
    doubled[dimension] = 2 * (usual[dimension] = (double)item.size[dimension]);
  bool has_arrays = item.settings.inputs.count || expects_files(item.benchmark);
  bool usual_suits = !has_arrays || size_suits(item, usual, FIT_EXACTLY);
  if (usual_suits && is_custom && (!has_arrays || size_suits(item, doubled, FIT_EXACTLY)))
    return node_fail(source->where, input->error, "this kernel's expressions need 'sizes'");
  if (usual_suits)
    return true;
  if (!find_size(&item, found))
    return (!is_custom && size_suits(item, usual, FIT_BY_LENGTH)) ||
           refuse_files(input, source, &item);
  text string = {0};
  size_add(&string, found);
  node *scalar = arena_allocate(&input->store->pool, 1, sizeof *scalar);
  *scalar =
      (node){source->where->source, .text = arena_copy(&input->store->pool, text_string(&string)),
             .line = source->where->line, .column = source->where->column, .kind = NODE_SCALAR};
  *size = scalar;
  text_free(&string);
  return true;
}

static bool check_file(const bench_case *item, supplied_array *given, const cls_buffer *spec,
                       failure *error) {
  failure cause = {0};
  given->is_used = true;
  if (given->file->survey.has_non_finite && !benchmark_is_custom(item->benchmark))
    fail(&cause, "%s holds NaN or infinity, from which no result can be verified", given->written);
  if (!cause.failed && supplied_check(given, spec, &cause))
    return true;
  text problem = {0};
  case_add_problem(&problem, item);
  node_fail(&(node){.source = given->place}, error, "%s, in the case %s %s %s", cause.message,
            item->benchmark->name, precision_name(item->precision), text_string(&problem));
  text_free(&problem);
  return false;
}

/* Adds the names of the case's inputs to `names`, which ends with NULL. */
static bool check_files(const reader *input, const entry *source, const bench_case *item,
                        const char **names) {
  job *plan = job_plan_problem(item);
  size_t count = 0;
  for (size_t at = 0; at < 2 * plan->buffer_count && !input->error->failed; at++) {
    const cls_buffer *spec = &plan->buffers[at / 2].spec;
    supplied_array *given = file_for(item, spec, at % 2);
    bool is_input = at % 2 == 0 && role_is_supplied(spec->role);
    if (is_input && count < MAX_ARGUMENTS && !names[count++])
      names[count - 1] = arena_copy(&input->store->pool, spec->name);
    if (given)
      check_file(item, given, spec, input->error);
    else if (is_input && item->settings.inputs.folder)
      node_fail(source->where, input->error, "the folder %.700s has no %s.npy",
                item->settings.inputs.folder, spec->name);
  }
  job_free(plan);
  return !input->error->failed;
}

static bool has_files(const entry *source) {
  const supplied_arrays *inputs = &source->settings.inputs;
  return inputs->count || inputs->folder || expects_files(source->benchmark);
}

bool check_case_shapes(const reader *input, const entry *source, const bench_case *item,
                       const char **names) {
  return (!benchmark_is_custom(source->benchmark) || custom_check(item, input->error)) &&
         (!has_files(source) || check_files(input, source, item, names));
}

bool check_shapes(const reader *input, entry *source, const bool *kept) {
  supplied_arrays *inputs = &source->settings.inputs;
  bool has_cases = false;
  if (!benchmark_is_custom(source->benchmark) && !has_files(source))
    return true;
  const char *names[MAX_ARGUMENTS + 1] = {0};
  for (size_t number = 0; number < source->combinations; number++) {
    bench_case item;
    combination_case(source, number, &item);
    if (!kept[number] || item.skip_reason[0])
      continue;
    has_cases = true;
    if (!check_case_shapes(input, source, &item, names))
      return false;
  }
  return !has_cases || arrays_keep_used(input, inputs, "input buffer", names);
}
