/* Reads the spec of a user's kernel, and names it for the `variant` column. */
#include "suite/kernel/spec.h"

#include "base/arena_format.h"
#include "base/elements.h"
#include "base/random.h"
#include "suite/expand/arrays.h"
#include "suite/kernel/spec_reader.h"
#include "suite/limits.h"
#include "suite/yaml/emit.h"

static bool read_arguments(spec_reader *self) {
  const node *list = self->written[KEY_ARGS];
  /* Launches may add arguments of their own, but the first ones are the default for each. */
  self->kernel->arguments =
      arena_allocate(self->pool, MAX_ARGUMENTS, sizeof(const custom_argument *));
  for (size_t at = 0; at < node_length(list); at++)
    if (!spec_read_argument(self, node_item(list, at)))
      return false;
  return true;
}

static bool read_rules(spec_reader *self) {
  const node *list = self->written[KEY_REQUIRE];
  custom_kernel *kernel = self->kernel;
  kernel->rules = arena_allocate(self->pool, node_length(list), sizeof *kernel->rules);
  for (size_t at = 0; at < node_length(list); at++)
    if (!spec_read_rule(self, node_item(list, at), &kernel->rules[kernel->rule_count++]))
      return false;
  return true;
}

static bool read_work(spec_reader *self) {
  const node *written = self->written[KEY_WORK], *parts[WORK_COUNT] = {0};
  if (written && !(node_expect(written, NODE_MAP, "work", self->error) &&
                   map_bind_keys(written, "work key", work_keys, parts, self->error)))
    return false;
  if (parts[WORK_FLOPS] && parts[WORK_OPS])
    return node_fail(parts[WORK_OPS], self->error, "flops and ops are one key");
  const node *operations = parts[WORK_FLOPS] ? parts[WORK_FLOPS] : parts[WORK_OPS];
  const node *frames = parts[WORK_FRAMES];
  if (frames && operations)
    return node_fail(frames, self->error, "a row has one unit, so give either frames or flops");
  self->kernel->benchmark.unit = frames       ? CLS_UNIT_FRAMES
                                 : operations ? CLS_UNIT_OPERATIONS
                                              : CLS_UNIT_BYTES;
  return spec_read_formula(self, frames ? frames : operations, &self->kernel->operations) &&
         spec_read_formula(self, parts[WORK_BYTES], &self->kernel->bytes);
}

static bool is_checked(const custom_argument *argument) {
  return argument->kind == CLS_ARGUMENT_BUFFER && role_is_checked(argument->role);
}

static bool read_expected(spec_reader *self) {
  custom_kernel *kernel = self->kernel;
  if (!arrays_read(self->input, self->top, KEY_EXPECTED, &kernel->expected))
    return false;
  /* Of those that were inherited, or that a folder holds, only this kernel's outputs count. */
  const char *outputs[MAX_ARGUMENTS + 1] = {0};
  for (size_t at = 0, count = 0; at < kernel->argument_count; at++)
    if (is_checked(kernel->arguments[at]))
      supplied_mark(&kernel->expected, outputs[count++] = kernel->arguments[at]->name);
  return arrays_keep_used(self->input, &kernel->expected, "output", outputs);
}

/* Every output needs a reference or an expected file, unless the entry says `reference: none`. */
static bool check_coverage(const spec_reader *self, const node *where) {
  const custom_kernel *kernel = self->kernel;
  bool is_waived = self->written[KEY_REFERENCE] && !kernel->reference.launch_count;
  if (is_waived && !kernel->expected.count)
    return true;
  if (!kernel->reference.launch_count && !kernel->expected.count)
    return node_fail(where, self->error,
                     "this kernel has no reference to check it against: give reference: {entry: "
                     "NAME}, reference: unoptimized, or expected: {BUFFER: FILE.npy}, or else say "
                     "reference: none");
  size_t outputs = 0;
  for (size_t at = 0; at < kernel->argument_count; at++) {
    const custom_argument *argument = kernel->arguments[at];
    outputs += is_checked(argument);
    if (is_checked(argument) && !kernel->reference.launch_count &&
        !supplied_find(&kernel->expected, argument->name))
      return node_fail(self->written[KEY_EXPECTED], self->error,
                       "expected has no file for the output %s", argument->name);
  }
  return outputs > 0 || node_fail(where, self->error,
                                  "there is nothing to check: no argument is an output or in-out");
}

/* Notes any use of `real`, and the type of the first buffer of floats, or else of integers. */
static void survey_types(custom_kernel *kernel, const custom_argument *argument, cls_type *found) {
  for (size_t at = 0; at < argument->field_count; at++)
    survey_types(kernel, &argument->fields[at], found);
  kernel->uses_real |= argument->lanes && !argument->type;
  if (argument->lanes && argument->kind == CLS_ARGUMENT_BUFFER &&
      (!*found || (cls_is_float(argument->type) && !cls_is_float(*found))))
    *found = argument->type;
}

/* Without `real`, there is one precision. Stored results name unsigned buffers by the signed type,
   and must still match, so only entries with frames or images get names such as uint8. */
static void set_precisions(custom_kernel *kernel) {
  cls_type found = 0;
  bool names_unsigned = kernel->benchmark.unit == CLS_UNIT_FRAMES;
  for (size_t at = 0; at < kernel->argument_count; at++) {
    survey_types(kernel, kernel->arguments[at], &found);
    names_unsigned |= kernel->arguments[at]->image.kind != 0;
  }
  if (!names_unsigned)
    found = type_as_signed(found);
  if (!kernel->uses_real)
    kernel->benchmark.precisions = CLS_BIT(found ? found : CLS_FP32);
}

/* "saxpy" for that entry of saxpy.cl, "blur:tiled", or "blur:rows+columns" for two launches. */
static const char *usual_name(arena *pool, const custom_program *program) {
  text entries = {0};
  for (size_t at = 0; at < program->launch_count; at++) {
    const char *entry = program->launches[at].entry;
    if (at == 0 || strcmp(entry, program->launches[at - 1].entry) != 0)
      text_format(&entries, "%s%s", at ? "+" : "", entry);
  }
  const char *dot = strrchr(program->name, '.');
  const char *name =
      arena_format(pool, "%.*s", dot ? (int)(dot - program->name) : 200, program->name);
  if (strcmp(name, text_string(&entries)) != 0)
    name = arena_format(pool, "%s:%s", name, text_string(&entries));
  text_free(&entries);
  return name;
}

static uint64_t digest_of(const kernel_spec *result) {
  static const entry_key keys[] = {KEY_ENTRY,    KEY_ARGS,    KEY_GLOBAL, KEY_LOCAL,
                                   KEY_LAUNCHES, KEY_DEFINES, KEY_WORK};
  text string = {0};
  for (size_t at = 0; at < CLS_LENGTH(keys); at++) {
    if (result->written[keys[at]])
      yaml_add_node(&string, result->written[keys[at]]);
    text_add(&string, "\n");
  }
  uint64_t digest = hash_string(hash_string(0, result->kernel.timed.source), text_string(&string));
  text_free(&string);
  return digest;
}

/* The path of its source is left out, since that depends on the current folder. */
static uint64_t reference_digest_of(const kernel_spec *result) {
  const node *written = result->written[KEY_REFERENCE];
  const char *source = result->kernel.reference.source;
  text keys = {0};
  for (launch_key key = 0; written && written->kind == NODE_MAP && key < LAUNCH_KEY_COUNT; key++) {
    const node *value = key == LAUNCH_SOURCE ? NULL : map_find(written, reference_keys[key].name);
    if (value)
      yaml_add_node(&keys, value);
    text_add(&keys, "\n");
  }
  if (written && written->kind == NODE_SCALAR)
    text_add(&keys, written->text);
  uint64_t digest = hash_string(hash_string(0, source ? source : ""), text_string(&keys));
  text_free(&keys);
  return digest;
}

/* The name leaves the source's text out, so that diff compares a kernel before and after an edit.
   Different kernels of one run that share a name and a label are numbered. */
static bool set_name(const spec_reader *self, kernel_spec *result, const node *where) {
  const node *own = key_source_of_entry(self->top)->written[KEY_VARIANT];
  if (own &&
      !node_expect(own, NODE_SCALAR, "the variant of a kernel is its name, and", self->error))
    return false;
  const char *name =
      own && own->text[0] ? own->text : usual_name(self->pool, &result->kernel.timed);
  result->name_hash = hash_string(hash_string(0, name), self->written[KEY_LABEL]->text);
  result->digest = digest_of(result);
  result->reference_digest = reference_digest_of(result);
  unsigned highest = 0, count = 0;
  for (const kernel_spec *other = result->earlier; other; other = other->earlier, count++) {
    if (other->name_hash != result->name_hash)
      continue;
    highest = other->number > highest ? other->number : highest;
    result->number = other->digest == result->digest ? other->number : result->number;
  }
  result->number = result->number ? result->number : highest + 1;
  result->kernel.variants[0].name =
      result->number > 1 ? arena_format(self->pool, "%s#%u", name, result->number) : name;
  return count < MAX_KERNELS ||
         node_fail(where, self->error, "past the limit of %d kernel entries", MAX_KERNELS);
}

const kernel_spec *kernel_spec_read(const reader *input, const node *where, const key_source *top,
                                    const kernel_spec *earlier) {
  arena *pool = &input->store->pool;
  kernel_spec *result = arena_allocate(pool, 1, sizeof *result);
  custom_kernel *kernel = &result->kernel;
  result->earlier = earlier;
  for (entry_key key = 0; key < KEY_COUNT; key++) {
    const key_source *source = key_source_find(top, key, NULL);
    result->written[key] = source ? source->written[key] : NULL;
  }
  kernel->benchmark = kernel_benchmark;
  kernel->benchmark.params = kernel->params;
  kernel->benchmark.knobs = kernel->knobs;
  kernel->benchmark.variants = kernel->variants;
  kernel->variants[0] = kernel_benchmark.variants[0];
  spec_reader self = {input, pool, input->error, top, result->written, .kernel = kernel};
  if (!spec_declare_names(&self) || !read_arguments(&self) || !spec_read_programs(&self, where) ||
      !read_rules(&self) || !read_work(&self) || !spec_read_defines(&self) ||
      !spec_find_size_kind(&self) || !read_expected(&self) || !check_coverage(&self, where) ||
      !set_name(&self, result, where))
    return NULL;
  set_precisions(kernel);
  for (size_t name = NAME_N; name <= NAME_K; name++)
    result->needs_size |= self.uses[name] != NULL;
  return result;
}
