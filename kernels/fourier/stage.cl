/* The butterflies of a mixed-radix FFT, by decimation in time, on points in registers.

     level  One round of butterflies. It merges transforms of `span` points, `prime` at a time.
     stage  A few levels on a block of points in registers. Its radix is their primes' product.
     line   LENGTH points that go through STAGES stages together.

   A line of 1080 points might take three stages:

     stage  radix  its levels  span  block
     0      20     5 2 2       1     20
     1      18     3 3 2       20    18
     2      3      3           360   18    six butterflies, so that blocks are of a like size

   On a GPU, a pass over an image's rows can do the first levels of the columns too, if both sides
   are powers of two. Its line is then a STACK of rows, evenly spread over the image. Levels along
   the rows come first, up to a span of HEAD, then those across them, then the rest along them. That
   order keeps neighbours in the line neighbours in memory, both when loading and when storing.

   stages.c chooses the stages. pass_program.c sets these, and writes the last three into the first
   lines of the source. The compiler folds every use of them into a constant.

   -D name        Meaning                                             Values      Knob
   LENGTH         Points in a line                                    1 to 2^19   `length`, at most
   STAGES         Stages in a line                                    1 to 10
   REGISTERS      Points in the largest block                         1 to 64     `radix`, at most
   LEVELS         The most levels in a stage                          1 to 6
   TWIDDLES       The most twiddles in a stage                        1 up
   LARGEST_PRIME  The largest prime of any level                      2 to 31
   PRIOR_SPAN     The length of the transforms that earlier passes    1 up
                  made, each of which gives the line one point
   STACK          Rows in a line                                      1 on a CPU
   HEAD           See above                                           A power of two
   STAGE_PLANS, LEVEL_PLANS, BLOCK_ROOTS   The three arrays below */
#ifndef FOURIER_STAGE_CL
#define FOURIER_STAGE_CL

#include "fourier/shuffle.cl"

/* The kernels call each stage and level by its number, since a compiler may decline to unroll a
   loop with so large a body. */
#if STAGES > 10 || LEVELS > 6
#error The kernels call at most ten stages of six levels.
#endif

#define LAST_STAGE (STAGES - 1)

typedef struct {
  uint radix, span; /* it merges `radix` transforms of `span` points */
  uint block;       /* a multiple of the radix */
  uint step;        /* a block's first frequency is below this */
  uint twiddles;    /* p - 1 for each level of prime p */
  /* Where its rows start in the pass's table, a row for each twiddle. A row of the first kind has
     an entry for each first frequency, and one of the second for each frequency of PRIOR_SPAN. */
  uint line_roots, prior_roots;
} stage_plan;

typedef struct {
  uint prime; /* 0 if the stage has fewer levels */
  uint span, first_twiddle;
} level_plan;

constant stage_plan stages[STAGES] = {STAGE_PLANS};
constant level_plan levels[STAGES][LEVELS] = {LEVEL_PLANS};
/* exp(-2 pi i angle / block) for each stage and angle. */
constant real block_roots[STAGES][REGISTERS][2] = {BLOCK_ROOTS};

/* Arrays travel in structs, because Vivante's compiler refuses a private array as an argument. */
typedef struct {
  point at[REGISTERS];
} register_block;

typedef struct {
  point at[TWIDDLES];
} stage_twiddles;

/* The position in the line of register `at` after a stage, relative to that of register 0. A block
   of several butterflies takes them from all over one transform's frequencies, or else takes the
   same frequency of several transforms. */
FORCE_INLINE uint position_of(uint stage, uint at) {
  const stage_plan plan = stages[stage];
  const uint count = plan.block / plan.radix;
  return at % count * (plan.step < plan.span ? plan.step : LENGTH / count) + at / count * plan.span;
}

/* The row and the column of a position in a stack, whose rows take turns every `run` points. */
FORCE_INLINE uint stack_row(uint position, uint run) {
  return position / run % STACK;
}

FORCE_INLINE uint stack_column(uint position, uint run) {
  return STACK > 1 ? position / (run * STACK) * run + position % run : position;
}

/* The component of frequency k along the axis of the level that merges transforms of `span` points.
   Without stacks it is k. */
FORCE_INLINE uint on_axis(uint span, uint k) {
  return stack_row(span, HEAD) ? stack_row(k, HEAD) : stack_column(k, HEAD);
}

/* Otherwise the twiddles of a block's first frequency are all 1. */
FORCE_INLINE bool reads_table(uint stage) {
  return PRIOR_SPAN > 1 || stages[stage].step > 1;
}

/* Which frequency rises from lane to lane, in the order of deinterleave. */
enum { SAME_IN_ALL_LANES, PRIOR_BY_LANE, FIRST_BY_LANE };

/* The twiddles of a block whose first frequency within the line is k, in a line that holds
   frequency `prior` of the earlier passes' transforms. */
FORCE_INLINE stage_twiddles load_twiddles(global const real *restrict roots, uint stage, uint prior,
                                          uint k, uint by_lane) {
  const stage_plan plan = stages[stage];
  stage_twiddles twiddles;
  FULLY_UNROLLED for (uint row = 0; row < plan.twiddles; row++) {
    point twiddle = make_point(1, 0);
    if (plan.step > 1) {
      const uint at =
          plan.line_roots + row * plan.step + (STACK > 1 ? on_axis(plan.span << row, k) : k);
      twiddle = by_lane == FIRST_BY_LANE ? table_entries(roots, at) : table_entry(roots, at);
    }
    if (PRIOR_SPAN > 1) {
      const uint at = plan.prior_roots + row * PRIOR_SPAN + prior;
      const point factor =
          by_lane == PRIOR_BY_LANE ? table_entries(roots, at) : table_entry(roots, at);
      twiddle = plan.step > 1 ? multiply(twiddle, factor) : factor;
    }
    twiddles.at[row] = twiddle;
  }
  return twiddles;
}

/* The twiddle of one input of a butterfly: the table's entry for the block times a constant root,
   so no error accumulates as it would in a recurrence. Quarter turns cost nothing, so they are
   taken out of the root, which lets the compiler share the product among angles that differ by
   them. */
typedef struct {
  point factor;
  bool is_one;   /* the factor */
  uint quarters; /* turns of -i */
} twiddle_factor;

/* The twiddle of input j of the butterflies that merge the frequency in register `at`. */
FORCE_INLINE twiddle_factor factor_of(const stage_twiddles *twiddles, uint stage, level_plan level,
                                      uint at, uint j) {
  const uint block = stages[stage].block, parts = block % 4 == 0 ? 4 : block % 2 == 0 ? 2 : 1;
  const uint angle = j * on_axis(level.span, position_of(stage, at) % level.span) * block /
                     (on_axis(level.span, level.span) * level.prime);
  const uint rest = angle % (block / parts);
  const point root = make_point(block_roots[stage][rest][0], block_roots[stage][rest][1]);
  const point entry = twiddles->at[level.first_twiddle + j - 1];
  twiddle_factor w;
  w.factor = rest ? multiply(entry, root) : entry;
  w.is_one = !rest && !reads_table(stage);
  w.quarters = 4 * (angle - rest) / block;
  return w;
}

FORCE_INLINE point turn(point value, uint quarters) {
  if (quarters % 2)
    value = times_minus_i(value);
  return quarters < 2 ? value : make_point(-value.re, -value.im);
}

FORCE_INLINE point apply_twiddle(point value, twiddle_factor w) {
  return turn(w.is_one ? value : multiply(w.factor, value), w.quarters);
}

/* a + w b and a - w b. */
FORCE_INLINE butterfly_outputs twiddled_pair(point a, point b, twiddle_factor w) {
  if (!w.is_one)
    return butterfly(a, turn(b, w.quarters), w.factor);
  butterfly_outputs out;
  out.sum = add(a, turn(b, w.quarters));
  out.difference = subtract(a, turn(b, w.quarters));
  return out;
}

/* One butterfly of an odd prime p: from registers `from`, `from` + block / p and so on, to
   registers `to`, `to` + `gap` and so on. Inputs j and p - j meet conjugate roots, so their sum
   takes the cosines and their difference the sines, and outputs q and p - q share both results. */
FORCE_INLINE void odd_butterfly(const register_block *in, register_block *out,
                                const stage_twiddles *twiddles, uint stage, level_plan level,
                                uint from, uint to, uint gap) {
  const uint prime = level.prime, count = stages[stage].block / prime;
  butterfly_outputs pairs[LARGEST_PRIME / 2 + 1];
  point total = in->at[from];
  FULLY_UNROLLED for (uint j = 1; j <= prime / 2; j++) {
    const point low =
        apply_twiddle(in->at[from + j * count], factor_of(twiddles, stage, level, from % gap, j));
    pairs[j] = twiddled_pair(low, in->at[from + (prime - j) * count],
                             factor_of(twiddles, stage, level, from % gap, prime - j));
    total = add(total, pairs[j].sum);
  }
  out->at[to] = total;
  FULLY_UNROLLED for (uint q = 1; q <= prime / 2; q++) {
    point even = in->at[from], odd = make_point(-0.0f, -0.0f);
    FULLY_UNROLLED for (uint j = 1; j <= prime / 2; j++) {
      even = add_scaled(even, block_roots[stage][j * q % prime * count][0], pairs[j].sum);
      odd = add_scaled(odd, block_roots[stage][j * q % prime * count][1], pairs[j].difference);
    }
    out->at[to + q * gap] = subtract(even, times_minus_i(odd));
    out->at[to + (prime - q) * gap] = add(even, times_minus_i(odd));
  }
}

/* One level, in Stockham's order, which in registers costs only a change of names. */
FORCE_INLINE void run_level(register_block *block, const stage_twiddles *twiddles, uint stage,
                            uint index) {
  const level_plan level = levels[stage][index];
  if (level.prime == 0)
    return;
  const stage_plan plan = stages[stage];
  const uint count = plan.block / level.prime,
             gap = plan.block / plan.radix * (level.span / plan.span);
  const register_block in = *block;
  FULLY_UNROLLED for (uint from = 0; from < count; from++) {
    const uint to = from / gap * gap * level.prime + from % gap;
    if (LARGEST_PRIME > 2 && level.prime > 2) {
      odd_butterfly(&in, block, twiddles, stage, level, from, to, gap);
    } else {
      const butterfly_outputs out = twiddled_pair(in.at[from], in.at[from + count],
                                                  factor_of(twiddles, stage, level, from % gap, 1));
      block->at[to + gap] = out.difference;
      block->at[to] = out.sum;
    }
  }
}

/* Does a stage's butterflies in place. Inputs and outputs are both in the order of position_of. */
FORCE_INLINE void transform_block(register_block *block, const stage_twiddles *twiddles,
                                  uint stage) {
  /* clang-format off */
  run_level(block, twiddles, stage, 0);
  if (LEVELS > 1) run_level(block, twiddles, stage, 1);
  if (LEVELS > 2) run_level(block, twiddles, stage, 2);
  if (LEVELS > 3) run_level(block, twiddles, stage, 3);
  if (LEVELS > 4) run_level(block, twiddles, stage, 4);
  if (LEVELS > 5) run_level(block, twiddles, stage, 5);
  /* clang-format on */
}

#endif
