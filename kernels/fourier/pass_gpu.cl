/* A pass for GPUs. TEAM work-items share a line, and swap points through local memory between
   Stockham stages: real parts, then imaginary parts, so that twice the points fit. With two
   SLICES, each half of a line passes through by itself, and twice as many fit again. */
#include "fourier/pass.cl"

#define TEAM_BITS (LENGTH_BITS - POINT_BITS)
#define TEAM (1u << TEAM_BITS)
#define LINES (GROUP / TEAM)
#define SLICE (LENGTH / SLICES)
#define BANKS (128 / (uint)sizeof(real))

/* Neighbouring work-items must touch neighbouring addresses, so they take as many lines abreast as
   are interleaved, before they share a line. The last stage follows the target's layout. */
#define AT_MOST_LINES(count) ((count) < LINES ? (count) : LINES)
#define ABREAST(stage) AT_MOST_LINES((stage) > 0 && (stage) == STAGES - 1 ? TARGET_STRIDE : STRIDE)
#define OWN_LINE(stage) (item / (ABREAST(stage) * TEAM) * ABREAST(stage) + item % ABREAST(stage))
#define OWN_RANK(stage) (item / ABREAST(stage) % TEAM)

/* Where a point waits after a stage. Work-items write runs of SPAN points, and a gap of one run
   now and then spreads those over the banks. Slots add up, for arguments with no bit in common. */
FOLDED uint slot(uint stage, uint line, uint position) {
  const uint abreast = ABREAST(stage), next = ABREAST(stage + 1);
  const uint gap = LINES < BANKS ? BANKS / LINES : 1;
  if (abreast != next)
    return (line / next * (SLICE + gap) + position) * next + line % next;
  const uint flat = (line / abreast * SLICE + position) * abreast + line % abreast;
  const uint run = SPAN(stage) * abreast, period = run * POINTS;
  return run < BANKS ? flat + flat / (period > BANKS ? period : BANKS) * run : flat;
}

#define FIRST_POSITION(stage)                                                                      \
  (OWN_RANK(stage) / SPAN(stage) * SPAN(stage) * POINTS + OWN_RANK(stage) % SPAN(stage))

/* The global fence keeps a pass in place from storing what another work-item has yet to load. */
#define SWAP_SLICE(stage, part, slice, is_first)                                                   \
  if (!(is_first))                                                                                 \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  if (FIRST_POSITION(stage) / SLICE == slice)                                                      \
    UNROLLED for (uint at = 0; at < POINTS; at++) given[slot(stage, 0, frequency(stage, at))] =    \
        held[at].part;                                                                             \
  barrier(CLK_LOCAL_MEM_FENCE | ((is_first) && IN_PLACE ? CLK_GLOBAL_MEM_FENCE : 0));              \
  UNROLLED for (uint at = 0; at < POINTS / SLICES; at++) fetched[slice * POINTS / SLICES + at] =   \
      taken[slot(stage, 0, at * TEAM)]

#define SWAP(stage, part, is_first)                                                                \
  SWAP_SLICE(stage, part, 0, is_first);                                                            \
  if (SLICES > 1) {                                                                                \
    SWAP_SLICE(stage, part, 1, false);                                                             \
  }                                                                                                \
  UNROLLED for (uint at = 0; at < POINTS; at++) held[at].part = fetched[at]

#define STAGE(stage)                                                                               \
  {                                                                                                \
    FETCH_ROOTS(stage, first_line + OWN_LINE(stage), OWN_RANK(stage) % SPAN(stage));               \
    if (stage > 0) {                                                                               \
      const uint last = stage > 0 ? stage - 1 : 0;                                                 \
      local real *given = waiting + slot(last, OWN_LINE(last), FIRST_POSITION(last) % SLICE);      \
      local const real *taken = waiting + slot(last, OWN_LINE(stage), OWN_RANK(stage));            \
      real fetched[POINTS];                                                                        \
      SWAP(last, re, stage == 1);                                                                  \
      SWAP(last, im, false);                                                                       \
    }                                                                                              \
    BUTTERFLIES(stage, held)                                                                       \
  }

/* Where a position of a line lies, counted in reals from the line's start. */
FOLDED uint source_offset(uint position) {
  return 2 * (STRIDE * column_part(position, TAIL_BITS) +
              (row_part(position, TAIL_BITS) << COLUMN_BITS << ROW_BITS));
}

FOLDED uint target_offset(uint k) {
  return 2 * (TARGET_STRIDE * column_part(k, HEAD_BITS) + (row_part(k, HEAD_BITS) << COLUMN_BITS));
}

/* Work-items with a whole line each would touch scraps of cache lines. A group that REGROUPS moves
   its lines as one run instead, and deals the points out through local memory. Unless they
   are volatile, PoCL 7 moves the last reads past a barrier, into the branch that stores them. */
#define RUN_SLOT(place) ((place) + (place) / BANKS)
#define IN_RUN RUN_SLOT(item) + RUN_SLOT(GROUP *(at))
#define IN_LINE(position) RUN_SLOT(LENGTH *(item)) + (position)
#define DEAL(part, from, to)                                                                       \
  UNROLLED for (uint at = 0; at < POINTS; at++) waiting[from] = held[at].part;                     \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  UNROLLED for (uint at = 0; at < POINTS; at++) held[at].part = ((volatile local real *)waiting)[to]
#define REGROUP(from, to)                                                                          \
  DEAL(re, from, to);                                                                              \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  DEAL(im, from, to)

/* The line and the position that register `at` moves: the work-item's part plus the register's. */
#define ITEM_LINE(stage) (first_line + (REGROUPS ? item / LENGTH : OWN_LINE(stage)))
#define ITEM_POSITION(own) (REGROUPS ? item % LENGTH : (own))
#define REGISTER_LINE (REGROUPS ? at * GROUP / LENGTH : 0)
#define REGISTER_POSITION(own) (REGROUPS ? at * GROUP % LENGTH : (own))

kernel FIXED_GROUP(GROUP, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                               global const real *restrict roots, index_t lines,
                                               index_t hop) {
  local real waiting[SLOTS];
  const uint item = get_local_id(0);
  /* Every other pass runs BACKWARD, to begin with the transforms that are still in the cache. */
  const index_t tile = BACKWARD ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
  const index_t first_line = tile * LINES;
  point held[POINTS];

  const uint start = ITEM_POSITION(SORTS ? OWN_RANK(0) : reverse(OWN_RANK(0), TEAM_BITS) * POINTS);
  UNROLLED for (uint at = 0; at < POINTS; at++) {
    const index_t line = ITEM_LINE(0) + REGISTER_LINE;
    const uint position = REGISTER_POSITION(SORTS ? at * TEAM : reverse(at, POINT_BITS));
    global const storage *source = SOURCE + (line_source(line, hop) + source_offset(start));
    REAL(2) value = 0;
    if (line < lines)
      value = LOAD_ALIGNED(2, source, source_offset(position));
    held[at] = make_point(value.x, value.y);
  }
#if REGROUPS
  REGROUP(IN_RUN, IN_LINE(at));
#endif

  EACH_STAGE(STAGE)

#if REGROUPS
  barrier(CLK_LOCAL_MEM_FENCE);
  REGROUP(IN_LINE(frequency(0, at)), IN_RUN);
#endif
  const uint first_k = ITEM_POSITION(OWN_RANK(STAGES - 1));
  UNROLLED for (uint at = 0; at < POINTS; at++) {
    const index_t line = ITEM_LINE(STAGES - 1) + REGISTER_LINE;
    global storage *target = y + (line_target(line) + target_offset(first_k));
    if (line < lines)
      STORE_ALIGNED(2, ((REAL(2))(held[at].re, held[at].im)), target,
                    target_offset(REGISTER_POSITION(frequency(STAGES - 1, at))));
  }
}
