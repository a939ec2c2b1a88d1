/* Writes out a pass's plan for kernels/fourier/pass.cl and stage.cl, and lays out its table. */
#include "benchmarks/fourier/pass_program.h"

#include "benchmarks/fourier/roots.h"
#include "benchmarks/fourier/table.h"

#include <inttypes.h>
#include <stdio.h>

void header_add(plan_header *source, const char *format, ...) {
  enum { LONGEST_ADDITION = 256 };
  if (source->capacity - source->length < LONGEST_ADDITION) {
    source->capacity = 2 * source->capacity + LONGEST_ADDITION;
    char *text = cls_allocate(source->job, source->capacity, 1);
    source->text = source->text ? memcpy(text, source->text, source->length) : text;
  }
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(source->text + source->length, LONGEST_ADDITION, format, arguments);
  va_end(arguments);
  source->length += strlen(source->text + source->length);
}

/* The span up to which a stack's levels go along its rows: half of them. */
static uint64_t head_of(const fourier_pass *pass) {
  return pass->stack > 1 ? UINT64_C(1) << bits_of(pass->length / pass->stack) / 2 : 1;
}

/* The length of the transforms that a level merges, along that level's own axis. */
static uint64_t span_on_axis(const fourier_pass *pass, uint64_t span) {
  uint64_t head = head_of(pass);
  if (pass->stack <= 1 || span < head)
    return span;
  return span / (span < head * pass->stack ? head : pass->stack);
}

/* A level rotates each twiddle once for every frequency that the stage's earlier levels made, so
   the levels with the most twiddles come first. */
static factor_list levels_of(fourier_stage stage) {
  factor_list rising = small_factors(stage.radix), falling = {.count = rising.count};
  for (size_t at = 0; at < rising.count; at++)
    falling.items[at] = rising.items[rising.count - 1 - at];
  return falling;
}

/* Adds a row of `count` entries for each twiddle of the stage, and returns where they start. Entry
   k of input j is exp(-2 pi i j k / n), where n is `scale` times the length that the level makes. A
   single entry would be 1, and is left out. */
static uint64_t add_rows(cls_job *job, constant_table *table, const fourier_pass *pass,
                         fourier_stage stage, uint64_t count, uint64_t scale) {
  factor_list primes = levels_of(stage);
  uint64_t start = table->entries, span = stage.span;
  for (size_t at = 0; count > 1 && at < primes.count; span *= primes.items[at++])
    for (uint64_t j = 1; j < primes.items[at]; j++)
      table_add_roots(job, table, count, j, scale * span_on_axis(pass, span) * primes.items[at]);
  return start;
}

/* The sizes of the kernel's arrays. */
typedef struct {
  uint64_t levels, twiddles, prime;
} largest_counts;

static uint64_t twiddles_of(const factor_list *primes) {
  uint64_t twiddles = 0;
  for (size_t at = 0; at < primes->count; at++)
    twiddles += primes->items[at] - 1;
  return twiddles;
}

static void write_stages(plan_header *source, constant_table *table, const fourier_pass *pass,
                         const stage_list *stages) {
  header_add(source, "\n#define STAGE_PLANS");
  for (size_t at = 0; at < stages->count; at++) {
    fourier_stage stage = stages->items[at];
    factor_list primes = levels_of(stage);
    uint64_t line_roots = add_rows(source->job, table, pass, stage, stage.step, 1);
    uint64_t prior_roots =
        add_rows(source->job, table, pass, stage, pass->prior_span, pass->prior_span);
    header_add(source,
               " {%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
               ", %" PRIu64 "},",
               stage.radix, stage.span, stage.block, stage.step, twiddles_of(&primes), line_roots,
               prior_roots);
  }
}

static largest_counts write_levels(plan_header *source, const stage_list *stages) {
  largest_counts largest = {1, 1, 2};
  header_add(source, "\n#define LEVEL_PLANS");
  for (size_t stage = 0; stage < stages->count; stage++) {
    factor_list primes = levels_of(stages->items[stage]);
    uint64_t span = stages->items[stage].span, twiddles = 0;
    header_add(source, primes.count ? " {" : " {{0}");
    for (size_t at = 0; at < primes.count; span *= primes.items[at++]) {
      header_add(source, "{%" PRIu64 ", %" PRIu64 ", %" PRIu64 "}, ", primes.items[at], span,
                 twiddles);
      twiddles += primes.items[at] - 1;
    }
    header_add(source, "},");
    largest =
        (largest_counts){cls_max(largest.levels, primes.count), cls_max(largest.twiddles, twiddles),
                         cls_max(largest.prime, primes.items[0])};
  }
  return largest;
}

/* Hexadecimal literals are exact. */
static void write_block_roots(plan_header *source, const stage_list *stages) {
  const char *suffix = source->job->precision == CLS_FP64 ? "" : "f";
  header_add(source, "\n#define BLOCK_ROOTS");
  for (size_t stage = 0; stage < stages->count; stage++) {
    header_add(source, " {");
    for (uint64_t angle = 0; angle < stages->items[stage].block; angle++) {
      complex_number root = root_of_unity(angle, stages->items[stage].block);
      header_add(source, " \\\n  {%a%s, %a%s},", root.re, suffix, root.im, suffix);
    }
    header_add(source, "},");
  }
}

static uint64_t from_last(const factor_list *lengths, size_t at) {
  return at < lengths->count ? lengths->items[lengths->count - 1 - at] : 1;
}

static void write_later_passes(plan_header *source, const fourier_pass *pass) {
  header_add(source, "\n#define LATER_PASSES");
  for (size_t at = 0; at < cls_max(1, cls_max(pass->later.count, pass->next_axis.count)); at++)
    header_add(source, " {%" PRIu64 ", %" PRIu64 "},", from_last(&pass->later, at),
               from_last(&pass->next_axis, at));
}

static bool is_in_place(const fourier_pass *pass) {
  return strcmp(pass->source, pass->target) == 0;
}

cls_argument pass_program(fourier_method *method, plan_header *source, const char *file,
                          const fourier_pass *pass, const stage_list *stages) {
  cls_job *job = method->job;
  constant_table table = {0};
  uint64_t chirp = 0, filter = 0;
  if (pass->points < pass->length) {
    chirp = table_add_chirp(job, &table, pass->length, pass->points);
    filter = table_add_filter(job, &table, pass->length, pass->points);
  }
  write_stages(source, &table, pass, stages);
  largest_counts largest = write_levels(source, stages);
  write_block_roots(source, stages);
  write_later_passes(source, pass);
  header_add(source, "\n#include \"%s\"\n", file);
  cls_program_text(job, "fourier/plan.cl", source->text);
  cls_define(job, "LENGTH", pass->length);
  cls_define(job, "STAGES", stages->count);
  cls_define(job, "REGISTERS", stages->registers);
  cls_define(job, "LEVELS", largest.levels);
  cls_define(job, "TWIDDLES", largest.twiddles);
  cls_define(job, "LARGEST_PRIME", largest.prime);
  cls_define(job, "PRIOR_SPAN", pass->prior_span);
  cls_define(job, "STACK", pass->stack);
  cls_define(job, "HEAD", head_of(pass));
  cls_define(job, "POINTS", pass->points);
  cls_define(job, "STRIDE", pass->stride);
  cls_define(job, "INNER", pass->inner);
  cls_define(job, "REORDERS", pass->reorders);
  cls_define(job, "IN_PLACE", is_in_place(pass));
  cls_define(job, "ROWS", product_of(&pass->next_axis));
  cls_define(job, "CHIRP", chirp);
  cls_define(job, "FILTER", filter);
  return table_declare(job, &table, &method->tables);
}

/* The kernel's x is `restrict`, so a pass in place, which never reads it, gets another buffer. */
void pass_launch(cls_job *job, const fourier_pass *pass, cls_argument table, const char *scratch,
                 cls_range range) {
  const cls_argument arguments[] = {cls_arg_buffer(is_in_place(pass) ? "x" : pass->source),
                                    cls_arg_buffer(pass->target),
                                    table,
                                    cls_arg_index(pass->lines),
                                    cls_arg_index(pass->hop),
                                    cls_arg_buffer(scratch)};
  size_t count = CLS_LENGTH(arguments) - (scratch ? 0 : 1);
  job->api->call(job, &(cls_kernel_call){"fourier_pass", range, arguments, count, false});
}
