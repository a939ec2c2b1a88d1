/* The source reaches the worker in a draft suite that has no real arguments. So it is read, sent
   and built just as it will be in a run. */
#include "init/init.h"

#include "base/arena_format.h"
#include "base/interruption.h"
#include "custom/kernel.h"
#include "init/arguments.h"
#include "init/source_text.h"
#include "suite/write.h"
#include "suite/yaml/emit.h"

#include <stdlib.h>

/* The draft is in memory only. */
#define DRAFT_NAME "(init)"

static void add_defines(text *suite, string_list defines) {
  arena pool = {0};
  for (size_t at = 0; at < defines.count; at++) {
    const char *given = defines.items[at], *equals = strchr(given, '=');
    text_add(suite, at ? ", " : "    defines: {");
    add_name(suite, arena_format(&pool, "%.*s", (int)strcspn(given, "="), given));
    text_add(suite, ": ");
    add_name(suite, equals ? equals + 1 : "1");
  }
  text_add(suite, defines.count ? "}\n" : "");
  arena_free(&pool);
}

/* Opens the entry, with the keys that decide how its source is built. */
static void add_program(text *suite, const init_request *request, const char *home) {
  text_add(suite, "benchmarks:\n  - benchmark: kernel\n    source: ");
  yaml_add_path(suite, request->source, home);
  text_add(suite, "\n");
  if (request->build_options[0]) {
    text options = {0};
    suite_add_moved_options(&options, request->build_options, "", home);
    text_add(suite, "    build_options: ");
    yaml_add_quoted(suite, text_string(&options));
    text_add(suite, "\n");
    text_free(&options);
  }
  add_defines(suite, request->defines);
}

static void add_range(text *suite, const studied_kernel *kernel) {
  const range_guess *range = &kernel->range;
  if (range->dimensions == 1)
    text_format(suite, "    global: %s  # guess: a work-item for each %s\n",
                range->takes_rows ? "h" : "n", range->takes_rows ? "row" : "element");
  else
    text_format(suite, "    global: [w, h%s]  # guess: a work-item for each element\n",
                range->dimensions == 3 ? arena_format(kernel->pool, ", %zu", range->layers) : "");
  if (!range->group[0])
    return;
  for (size_t axis = 0; axis < range->dimensions; axis++)
    text_format(suite, "%s%zu", axis ? ", " : "    local: [", range->group[axis]);
  text_add(suite, kernel->signature->required_group[0]
                      ? "]  # the kernel requires this\n"
                      : "]  # guess: the kernel depends on its group's size\n");
}

static bool add_entry(text *suite, const studied_kernel *kernel, failure *error) {
  const kernel_signature *signature = kernel->signature;
  text_add(suite, "    entry: ");
  add_name(suite, signature->entry);
  size_t extent = kernel->range.extent;
  if (kernel->range.is_square)
    text_format(suite, "\n    sizes: [%zux%zu]  # guess: h and w; n is their product\n", extent,
                extent);
  else
    text_format(suite, "\n    sizes: [%zu]  # guess: n\n", extent);
  text_add(suite, signature->count ? "    args:\n" : "");
  bool has_output = false;
  for (size_t at = 0; at < signature->count; at++) {
    has_output |= signature->arguments[at].is_written;
    if (!add_argument(suite, kernel, at, error))
      return false;
  }
  add_range(suite, kernel);
  text_add(suite, has_output ? "    reference: unoptimized  # finds the compiler's faults; a plain "
                               "kernel here finds yours too\n"
                             : "    reference: none  # the kernel can write no argument\n");
  return true;
}

static exit_code write_suite(const init_request *request, const schedule *work, text *suite,
                             failure *error) {
  const task *first = work->tasks;
  bench_case item;
  suites_case(work->suites, first->item, &item);
  supervisor_use_device(&first->owner->workers, first->device);
  kernel_signature signature =
      supervisor_read_signature(&first->owner->workers, &item, request->entry);
  *error = signature.error;
  arena pool = {0};
  if (signature.code == EXIT_FINE) {
    const custom_kernel *draft = custom_of(item.benchmark);
    studied_kernel kernel = {&signature, source_compact(draft->timed.source, &pool),
                             .has_real = draft->uses_real || draft->timed.has_built_in_types,
                             .pool = &pool};
    kernel.body = source_body(kernel.source, signature.entry, &pool);
    kernel.range = guess_range(&signature, kernel.source, kernel.body);
    text_add(suite, "# Made by runner init from the kernel's signature. Check each line that is "
                    "marked as a guess.\n");
    add_program(suite, request, request->home);
    signature.code = add_entry(suite, &kernel, error) ? EXIT_FINE : EXIT_BAD_INPUT;
  }
  arena_free(&pool);
  free(signature.arguments);
  return signature.code;
}

/* An argument of type `real` makes the runner define that type. */
static exit_code try_draft(const init_request *request, run_options options, const registry *known,
                           const char *argument_type, text *suite, failure *error) {
  text draft = {0};
  add_program(&draft, request, DRAFT_NAME);
  text_format(&draft,
              "    entry: unknown\n    global: 1\n    reference: none\n"
              "    args: [{name: unknown, role: output, type: %s, count: 1}]\n",
              argument_type);
  snapshot files = {0};
  snapshot_add(&files, DRAFT_NAME, draft.bytes, draft.length);
  options.suites = (suite_request){{(const char *[]){DRAFT_NAME}, 1}, .files = &files};
  schedule work = {0};
  exit_code code = EXIT_BAD_INPUT;
  if (schedule_read(&work, &options, known, error)) {
    interruptions_catch();
    code = schedule_assign(&work, error);
  }
  if (code == EXIT_FINE)
    code = write_suite(request, &work, suite, error);
  schedule_free(&work);
  snapshot_free(&files);
  text_free(&draft);
  return code;
}

/* The name that the compiler's complaint calls undefined, in the words of Clang or of EDG's front
   end; otherwise empty. */
static const char *undefined_name(const char *complaint, arena *pool) {
  for (const char *const *opening =
           CLS_WORDS("undeclared identifier '", "unknown type name '", "undeclared function '",
                     "declaration of function '", "identifier \"");
       *opening; opening++) {
    const char *found = strstr(complaint, *opening);
    if (found) {
      found += strlen(*opening);
      return arena_format(pool, "%.*s", (int)strcspn(found, "'\""), found);
    }
  }
  return "";
}

exit_code init_suite(const init_request *request, run_options options, const registry *known,
                     text *suite, failure *error) {
  arena pool = {0};
  failure cause = {0};
  exit_code code = try_draft(request, options, known, "float", suite, &cause);
  if (names_find(CLS_WORDS("real", "real2", "real3", "real4", "real8", "real16"),
                 undefined_name(cause.message, &pool)) >= 0) {
    cause = (failure){0};
    code = try_draft(request, options, known, "real", suite, &cause);
  }
  const char *said = cause.message, *missing = undefined_name(said, &pool);
  if (strncmp(said, DRAFT_NAME ":", strlen(DRAFT_NAME ":")) ==
      0) /* a place that users cannot see */
    said += strcspn(said, " ") + 1;
  if (missing[0])
    fail(error, "%s\nIf %s is a macro that the host defines, give -D %s=VALUE", said, missing,
         missing);
  else if (cause.failed)
    fail(error, "%s", said);
  arena_free(&pool);
  return code;
}
