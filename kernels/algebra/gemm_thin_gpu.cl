/* A thin product on a GPU: see gemm_thin.cl.

   A group's work-items share out both its lines and the terms of K, so that one launch fills the
   device. In each step a work-item multiplies a block of LINES x TERMS elements of `many` by all
   lines of `few`. Neighbours take neighbouring blocks along the stored rows:

       stored across K: line ->         stored along K: depth ->
       depth  | 0 | 1 | 2 | 3 |         line  | 0 | 1 | 4 | 5 |      The work-item that takes each
         |    | 4 | 5 | 6 | 7 |           |   | 2 | 3 | 6 | 7 |      block of a step; RUN is 2 on
         v    next step                   v        next step ->      the right.

   At the end, the work-items that share lines add up their sums in local memory.

   gemm_thin.c also sets these:

   -D name    Knob    Meaning, and legal values
   GROUP      teams   Work-items: the knob, which is at least RUN, times TILE_LINES / LINES
   LINES      rows    Lines in a block: TILE_LINES over a power of two
   TERMS              Terms in a block. WIDTH divides the side of the block that is contiguous
   RUN                Neighbours that lie side by side along K: 1 unless `many` is stored that way
   TILE_K             Terms whose loads are in flight together: a whole number of steps
   WIDTH_FEW  width   Elements in a load of `few`. Divides its pitch, and along K, TERMS */
#include "algebra/gemm_thin.cl"

enum {
  OWNERS = TILE_LINES / LINES, /* work-items with different lines */
  SHARERS = GROUP / OWNERS,    /* work-items with the same lines */
  STEP_TERMS = SHARERS * TERMS,
  STEPS = TILE_K / STEP_TERMS,
  MANY_LOADS = LINES * TERMS / WIDTH, /* for a step */
  FEW_LOADS = FEW * TERMS / WIDTH_FEW,
  TILE_SUMS = FEW * TILE_LINES
};

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  real sums[FEW][LINES];
} register_block;

/* A slice's blocks, as memory holds them, each in the order of memory. */
typedef struct {
  PACKED(WIDTH) many[STEPS][MANY_LOADS];
  PACKED(WIDTH_FEW) few[STEPS][FEW_LOADS];
} prefetched;

/* Fetches one vector of a block of `lines` lines, whose corner is at line `first` and depth `from`.
   In the tail, terms from `end` on become zeros. It is a macro because the vectors' type differs
   between the operands. */
#define FETCH(to, width, x, nth, first, lines, from, end, is_tail)                                 \
  do {                                                                                             \
    const uint at = (nth) * (width), term = (x).along_k ? at % TERMS : at / (lines);               \
    const index_t line =                                                                           \
        clamp_line(x, (first) + ((x).along_k ? at / TERMS : at % (lines)), width);                 \
    (to) = 0;                                                                                      \
    if (!(is_tail) || (from) + term < (end))                                                       \
      (to) = *(global const PACKED(width) *)((x).data + offset_of(x, line, 0) +                    \
                                             long_offset_of(x, 0, (from) + term));                 \
  } while (0)

static INLINED void fetch_step(prefetched *next, uint step, matrix few, matrix many, index_t first,
                               index_t from, index_t end, bool is_tail) {
  const size_t depth = (size_t)from + step * STEP_TERMS;
  UNROLLED for (uint nth = 0; nth < MANY_LOADS; nth++) {
    FETCH(next->many[step][nth], WIDTH, many, nth, first, LINES, depth, end, is_tail);
  }
  UNROLLED for (uint nth = 0; nth < FEW_LOADS; nth++) {
    FETCH(next->few[step][nth], WIDTH_FEW, few, nth, 0, FEW, depth, end, is_tail);
  }
}

static INLINED void multiply_step(register_block *block, const prefetched *next, uint step) {
  real many[LINES * TERMS], few[FEW * TERMS];
  UNROLLED for (uint nth = 0; nth < MANY_LOADS; nth++) {
    const REAL(WIDTH) vector = UNPACK(WIDTH, next->many[step][nth]);
    SPREAD(WIDTH, vector, many, nth * WIDTH);
  }
  UNROLLED for (uint nth = 0; nth < FEW_LOADS; nth++) {
    const REAL(WIDTH_FEW) vector = UNPACK(WIDTH_FEW, next->few[step][nth]);
    SPREAD(WIDTH_FEW, vector, few, nth * WIDTH_FEW);
  }
  UNROLLED for (uint term = 0; term < TERMS; term++) {
    UNROLLED for (uint each = 0; each < FEW * LINES; each++) {
      const uint nth = each / LINES, line = each % LINES;
      block->sums[nth][line] += few[ALONG_K_FEW ? nth * TERMS + term : term * FEW + nth] *
                                many[ALONG_K_MANY ? line * TERMS + term : term * LINES + line];
    }
  }
}

kernel FIXED_GROUP(GROUP, 1) void gemm_thin(global const storage *restrict a,
                                            global const storage *restrict b,
                                            global const storage *restrict c0,
                                            global result *restrict c, index_t m, index_t n,
                                            index_t k, index_t pitch_a, index_t pitch_b,
                                            index_t height, index_t width, index_t span, real alpha,
                                            real beta AND_EXTRA_PARAMETERS) {
  local real shares[SHARERS][TILE_SUMS + 1]; /* the padding spreads the stores over the banks */
  const output out = {c0, c, m, n, alpha, beta};
  const extras more = {EXTRA_VALUES};
  const matrix few = few_operand(a, b, k), many = many_operand(a, b, out, k);
  const uint item = (uint)get_local_id(0) % GROUP;
  const uint owner = item / RUN % OWNERS, sharer = item / (RUN * OWNERS) * RUN + item % RUN;
  const index_t tile = (index_t)get_group_id(0) * TILE_LINES, first = tile + owner * LINES;
  const k_range terms = group_terms(k, span);
  register_block block = {{{0}}};

  /* The tail of K comes first. Each step's registers are refilled as soon as they have been used,
     so that a whole slice of loads is always in flight. */
  prefetched next;
  UNROLLED for (uint step = 0; step < STEPS; step++) {
    fetch_step(&next, step, few, many, first, terms.tail + sharer * TERMS, terms.end, true);
  }
  ROLLED for (index_t from = terms.start; from < terms.tail; from += TILE_K) {
    UNROLLED for (uint step = 0; step < STEPS; step++) {
      multiply_step(&block, &next, step);
      fetch_step(&next, step, few, many, first, from + sharer * TERMS, terms.end, false);
    }
  }
  UNROLLED for (uint step = 0; step < STEPS; step++) {
    multiply_step(&block, &next, step);
  }

  UNROLLED for (uint each = 0; each < FEW * LINES; each++) {
    shares[sharer][each / LINES * TILE_LINES + owner * LINES + each % LINES] =
        block.sums[each / LINES][each % LINES];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  /* Neighbours store neighbouring elements of c. */
  for (uint each = item; each < TILE_SUMS; each += GROUP) {
    const uint nth = FEW_IS_A ? each / TILE_LINES : each % FEW,
               line = FEW_IS_A ? each % TILE_LINES : each / FEW;
    real sum = 0;
    _Pragma("unroll 16") for (uint other = 0; other < SHARERS; other++) {
      sum += shares[other][nth * TILE_LINES + line];
    }
    if (tile + line < many.lines)
      store_sum(out, more, sum, nth, tile + line);
  }
}
