/* The host's side of kernels/algebra/gemm_thin.cl, and of the two kernels that include it. Each
   describes its -D options. Here the knobs give upper limits, which are rounded down to legal
   values. */
#include "benchmarks/algebra/gemm_thin.h"

enum { MOST_FEW = 8 };

/* For a GPU. The last three are the best of sweeps on an H200, over operands from 4 to 256 MiB. */
enum {
  WARP = 32,
  VECTOR_BYTES = 16,
  LINE_BYTES = 128,
  SUM_BYTES = 128,        /* the most of a work-item's registers that hold sums */
  PREFETCHED_BYTES = 224, /* and that hold loads in flight */
  SPLIT_BYTES = 384 << 10 /* a group reads this much in the time that gemm_finish adds */
};

typedef struct {
  uint64_t lines;
  bool along_k;
} side;

typedef struct {
  side few, many;
  bool few_is_a;
} sides;

/* A single line is contiguous, however it is said to be stored. */
static sides sides_of(gemm_problem *p) {
  p->trans_a &= p->m > 1;
  p->trans_b |= p->n == 1;
  side a = {p->m, !p->trans_a}, b = {p->n, p->trans_b};
  /* Where both are thin, vectors along K are the longer ones. */
  bool few_is_a =
      cls_max(p->m, p->n) <= MOST_FEW && a.along_k != b.along_k ? b.along_k : p->m <= p->n;
  return (sides){few_is_a ? a : b, few_is_a ? b : a, few_is_a};
}

static uint64_t pitch_of(side operand, uint64_t k) {
  return operand.along_k ? k : operand.lines;
}

static uint64_t power_within(uint64_t wanted, uint64_t least, uint64_t most) {
  return cls_power_below(cls_max(least, cls_min(wanted, most)));
}

static uint64_t power_knob(cls_job *job, const char *name, uint64_t chosen, uint64_t least,
                           uint64_t most) {
  return power_within(cls_knob(job, name, power_within(chosen, least, most)), least, most);
}

static void use_lines(gemm_launch *launch, sides both, uint64_t lines) {
  launch->part_m = both.few_is_a ? both.few.lines : lines;
  launch->part_n = both.few_is_a ? lines : both.few.lines;
}

/* A work-item's block, and how a GPU's group is laid out. */
typedef struct {
  uint64_t width, lines, terms; /* WIDTH, LINES and TERMS */
  uint64_t run, owners, sharers, steps;
} gpu_layout;

/* Only GPUs that report sub-groups of 32 or more are known to have that many registers. */
static uint64_t register_bytes(const cls_job *job, uint64_t wanted) {
  return job->device->sub_group_size >= WARP ? wanted : wanted / 2;
}

/* The more lines `few` has, the more lines of `many` should share each load of it. */
static gpu_layout choose_block(cls_job *job, sides both, uint64_t k) {
  uint64_t bytes = cls_type_bytes(job->precision), widest = VECTOR_BYTES / bytes;
  uint64_t most_lines =
      cls_min(cls_power_below(register_bytes(job, SUM_BYTES) / real_bytes(job) / both.few.lines),
              power_above(both.many.lines));
  widest = gemm_aligned_width(pitch_of(both.many, k),
                              both.many.along_k ? widest : cls_min(widest, most_lines));
  uint64_t width = power_knob(job, "width", widest, 1, widest);
  gpu_layout block = {.width = width, .terms = both.many.along_k ? width : 4, .run = 1};
  if (!both.many.along_k) {
    block.lines = power_knob(job, "rows", width, width, most_lines);
    return block;
  }
  block.lines = power_knob(job, "rows", both.few.lines > 1 ? 4 : 2, 1, most_lines);
  /* A run reads a cache line of `many`, unless its blocks of `few` would then lie a line apart,
     where the cache serves them one at a time. */
  if (both.few.along_k || both.few.lines * width * bytes < LINE_BYTES)
    block.run = cls_min(WARP, LINE_BYTES / (width * bytes));
  return block;
}

/* Stored across K, a tile's rows are as long as a cache line, or down to a quarter of it where that
   would leave compute units idle. */
static uint64_t usual_tile(const cls_job *job, sides both, gpu_layout block) {
  uint64_t line = LINE_BYTES / cls_type_bytes(job->precision);
  uint64_t tile = both.many.along_k ? 4 * block.lines : line;
  uint64_t least = both.many.along_k ? block.lines : line / 4;
  while (tile > least &&
         10 * cls_divide_up(both.many.lines, tile) < 9 * (uint64_t)job->device->compute_units)
    tile /= 2;
  return cls_min(tile, power_above(both.many.lines));
}

/* A group that has a compute unit to itself needs more loads in flight. Along K, small groups waste
   less at their end. */
static uint64_t wanted_group(const cls_job *job, sides both, uint64_t groups) {
  uint64_t units = job->device->compute_units;
  if (groups <= units)
    return 512;
  return both.many.along_k && groups > 3 * units ? 128 : 256;
}

static gpu_layout choose_layout(cls_job *job, sides both, uint64_t k) {
  gpu_layout found = choose_block(job, both, k);
  uint64_t shared_bytes = (both.few.lines * found.lines + 1) * real_bytes(job);
  uint64_t most_group = cls_power_below(
      cls_min(job->device->max_group_size, job->device->local_bytes / shared_bytes));
  uint64_t step_bytes =
      (found.lines + both.few.lines) * found.terms * cls_type_bytes(job->precision);
  found.steps = cls_power_below(cls_min(register_bytes(job, PREFETCHED_BYTES) / step_bytes, 16));
  uint64_t useful_sharers = power_above(cls_divide_up(k, found.steps * found.terms));
  uint64_t tile = usual_tile(job, both, found);
  /* Where K is short, more lines fill the group instead. */
  tile = cls_max(tile, cls_min(128 / cls_max(found.run, useful_sharers) * found.lines,
                               power_above(both.many.lines)));
  found.run = power_within(found.run, 1, cls_min(most_group, useful_sharers));
  found.owners =
      power_within(tile, found.lines, most_group / found.run * found.lines) / found.lines;
  uint64_t groups = cls_divide_up(both.many.lines, found.owners * found.lines);
  uint64_t group = wanted_group(job, both, groups);
  found.sharers = power_knob(job, "teams", cls_min(group / found.owners, useful_sharers), found.run,
                             most_group / found.owners);
  return found;
}

/* A second launch pays only where few groups would each have much to read. */
static uint64_t gpu_splits(const cls_job *job, uint64_t groups, uint64_t group_bytes) {
  uint64_t units = job->device->compute_units;
  if (2 * groups > units || group_bytes <= SPLIT_BYTES)
    return 1;
  return cls_min(cls_min(2 * units / groups, 8 * group_bytes / SPLIT_BYTES), GEMM_MOST_SPLITS);
}

static uint64_t define_for_gpu(cls_job *job, gemm_launch *launch, sides both) {
  uint64_t k = launch->p.k, bytes = cls_type_bytes(job->precision), widest = VECTOR_BYTES / bytes;
  gpu_layout layout = choose_layout(job, both, k);
  uint64_t tile = layout.owners * layout.lines;
  uint64_t depth = layout.steps * layout.sharers * layout.terms;
  uint64_t groups = cls_divide_up(both.many.lines, tile),
           group_bytes = (tile + both.few.lines) * k * bytes;
  gemm_split(job, launch, gpu_splits(job, groups, group_bytes), depth);
  use_lines(launch, both, tile);
  cls_define(job, "TILE_LINES", tile);
  cls_define(job, "TILE_K", depth);
  cls_define(job, "GROUP", layout.owners * layout.sharers);
  cls_define(job, "LINES", layout.lines);
  cls_define(job, "TERMS", layout.terms);
  cls_define(job, "RUN", layout.run);
  cls_define(job, "WIDTH", layout.width);
  cls_define(job, "WIDTH_FEW",
             gemm_aligned_width(pitch_of(both.few, k),
                                both.few.along_k ? cls_min(layout.terms, widest) : widest));
  return layout.owners * layout.sharers;
}

/* Divides the product evenly among the cores, using one more for each 128 KiB. K is split where the
   lines are too few to divide, or where a large operand's stored rows would be cut into shorter
   runs, which the hardware prefetches less well. */
static void divide_among_cores(cls_job *job, gemm_launch *launch, sides both, uint64_t tile,
                               uint64_t block_lines, uint64_t depth) {
  uint64_t lines = both.many.lines, bytes = lines * launch->p.k * cls_type_bytes(job->precision);
  uint64_t cores = cls_min(job->device->compute_units, 1 + (bytes >> 17));
  uint64_t groups = cls_divide_up(lines, tile);
  uint64_t splits = cls_min(cls_divide_up(cores, groups), GEMM_MOST_SPLITS);
  bool keeps_rows = !both.many.along_k && bytes / cores >= 1 << 20;
  if ((lines >= 32 * block_lines * cores && !keeps_rows) || launch->p.k < splits * depth)
    splits = 1;
  groups = cls_round_up(groups, cls_divide_up(cores, splits));
  gemm_split(job, launch, splits, depth);
  use_lines(launch, both, cls_round_up(cls_divide_up(lines, groups), block_lines));
}

/* A pass fills at most three quarters of the vector registers with sums. A CPU with 512-bit vectors
   has 32 of them, and others have 16. */
static uint64_t define_for_cpu(cls_job *job, gemm_launch *launch, sides both) {
  uint64_t few = both.few.lines;
  uint64_t width =
      power_knob(job, "width", register_width(job), 1, pitch_of(both.many, launch->p.k));
  bool is_wide = job->device->vector_width >= 16;
  uint64_t passes = few > 4 && !is_wide ? 2 : 1;
  uint64_t part = cls_min(cls_knob(job, "rows", cls_divide_up(few, passes)), few);
  uint64_t block = both.many.along_k ? (is_wide && part <= 6 ? 4 : 3) : 2;
  block = cls_knob(job, "columns", part <= 2 ? 4 : block);
  uint64_t block_lines = both.many.along_k ? block : block * width;
  /* The reals of local memory for each line of `few`. Both of its arrays are padded. */
  uint64_t room = job->device->local_bytes / real_bytes(job) / cls_round_up(few, part);
  uint64_t tile = cls_round_up(power_within(4096, 1, room / 2), block_lines);
  /* Along K, a slice of `few` takes up to 128 KiB of L2, so that `many` is read in long runs. */
  uint64_t depth = power_within(both.many.along_k ? 32768 / few : few == 1 ? 4 : 8, 1, room / 4);
  if (tile + depth + 48 > room)
    cls_skip(job, "the slices do not fit in local memory");
  divide_among_cores(job, launch, both, tile, block_lines, depth);
  cls_define(job, "TILE_LINES", tile);
  cls_define(job, "TILE_K", depth);
  cls_define(job, "BLOCK", block);
  cls_define(job, "PART", part);
  cls_define(job, "WIDTH", width);
  return 1;
}

bool gemm_is_thin(const gemm_launch *launch) {
  return cls_min(launch->p.m, launch->p.n) <= MOST_FEW && !launch->hooks.width_a &&
         !launch->hooks.width_b;
}

void gemm_thin(cls_job *job, gemm_launch launch) {
  sides both = sides_of(&launch.p);
  bool is_cpu = cls_takes_cpu_path(job);
  gemm_program(job, &launch, is_cpu ? "algebra/gemm_thin_cpu.cl" : "algebra/gemm_thin_gpu.cl");
  cls_define(job, "FEW_IS_A", both.few_is_a);
  cls_define(job, "FEW", both.few.lines);
  cls_define(job, "WIDTH_C", 1);
  uint64_t group = (is_cpu ? define_for_cpu : define_for_gpu)(job, &launch, both);
  gemm_record(job, &launch, "gemm_thin", group);
}
