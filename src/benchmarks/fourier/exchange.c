/* Interleaves teams as their lines are in memory, and pads local memory against bank conflicts. */
#include "benchmarks/fourier/exchange.h"

#include "benchmarks/common/stream.h"

#include <inttypes.h>

/* Local memory has 32 banks of 4 bytes. */
enum { BANK_ROW_BYTES = 128 };

/* `reals` unused ones after every `period`. */
typedef struct {
  uint64_t period, reals;
} padding;

static uint64_t banks_of(const cls_job *job) {
  return BANK_ROW_BYTES / real_bytes(job);
}

bool fits_local(const cls_job *job, uint64_t points, uint64_t radix) {
  return (points + points / radix + banks_of(job)) * real_bytes(job) <= job->device->local_bytes;
}

static uint64_t interleaved_teams(const gpu_tile *tile, uint64_t stride) {
  return tile->lines % stride == 0 ? stride : tile->lines;
}

/* What must be added to `size` to leave this remainder. */
static uint64_t up_to_remainder(uint64_t size, uint64_t remainder, uint64_t modulus) {
  return (remainder + modulus - size % modulus) % modulus;
}

/* Neighbouring work-items write runs of `run` reals, `period` apart. They meet in no bank if each
   run starts in the bank after the last one's end, or if single reals are an odd distance apart.
   Readers take neighbouring reals, and meet where they cross the padding, unless that falls on a
   whole row of banks. The kernel's slots allow that longer period only with powers of two. */
static padding pad_runs(uint64_t banks, uint64_t run, uint64_t period, bool is_binary) {
  if (run >= banks)
    return (padding){period, 0};
  if (is_binary)
    return (padding){cls_max(period, banks), run};
  if (run == 1)
    return (padding){period, period % 4 == 0};
  uint64_t reals = up_to_remainder(period, run, banks);
  return (padding){period, 4 * reals <= period ? reals : 0};
}

/* Neighbouring work-items write to different lines, and each line needs its own share of banks. */
static padding pad_lines(uint64_t banks, const gpu_tile *tile, uint64_t slice, uint64_t teams) {
  uint64_t share = cls_max(1, banks / cls_power_below(tile->lines));
  return (padding){slice * teams, teams * up_to_remainder(slice, share, 2 * share)};
}

cls_argument exchange_program(fourier_method *method, const char *file, const fourier_pass *pass,
                              const gpu_tile *tile) {
  cls_job *job = method->job;
  const stage_list *stages = &tile->stages;
  uint64_t source_teams = interleaved_teams(tile, pass->stride);
  uint64_t target_teams = interleaved_teams(tile, pass->reorders ? pass->inner : pass->stride);
  uint64_t slice = pass->length / tile->slices, points = tile->lines * slice, reals = 1;
  plan_header source = {.job = job};
  header_add(&source, "#define PADDINGS");
  for (size_t at = 0; at < stages->count; at++) {
    uint64_t run = stages->items[at].step * source_teams;
    uint64_t period = stages->items[at].span * stages->items[at].radix * source_teams;
    padding pad = at + 2 == stages->count && source_teams != target_teams
                      ? pad_lines(banks_of(job), tile, slice, target_teams)
                      : pad_runs(banks_of(job), run, period, is_power_of_two(points));
    if ((points + points / pad.period * pad.reals) * real_bytes(job) > job->device->local_bytes)
      pad.reals = 0;
    if (at + 1 < stages->count || tile->transposes || pass->points < pass->length)
      reals = cls_max(reals, points + points / pad.period * pad.reals);
    header_add(&source, " {%" PRIu64 ", %" PRIu64 "},", pad.period, pad.reals);
  }
  cls_argument table = pass_program(method, &source, file, pass, stages);
  cls_define(job, "WIDTH", 1);
  cls_define(job, "GROUP", tile->lines * stages->team);
  cls_define(job, "LINES", tile->lines);
  cls_define(job, "SOURCE_TEAMS", source_teams);
  cls_define(job, "TARGET_TEAMS", target_teams);
  cls_define(job, "SLICES", tile->slices);
  cls_define(job, "LOCAL_REALS", reals);
  return table;
}
