/* One FFT pass for GPUs, as Stockham stages in registers. pass.cl explains the terms.

   A group transforms a tile of LINES lines. A team of TEAM work-items shares each line, and each of
   them holds RADIX points. Neighbouring work-items touch neighbouring addresses, so where lines are
   interleaved in memory, teams are interleaved too. With teams of 4:

     work-item             0 1 2 3 4 5 6 7
     STRIDE 1    its line  0 0 0 0 1 1 1 1
                 its rank  0 1 2 3 0 1 2 3
     STRIDE 2    its line  0 1 0 1 0 1 0 1
                 its rank  0 0 1 1 2 2 3 3

   Between stages a team exchanges its points through local memory. The real parts go first and the
   imaginary parts second, which halves the memory needed. Two SLICES halve it again.

   tuned_gpu.c sets these, with the knobs as upper limits. The names of pass.cl apply too, with a
   WIDTH of 1.

   -D name      Meaning                                        Values                    Knob
   GROUP        Work-items in a group                          A multiple of TEAM        `group`
   SLICES       Pieces in which a line is exchanged            1, 2                      `slices`
   LOCAL_REALS  Size of the exchange buffer, with its padding  From local_reals()
   TRANSPOSES   Whether loads and stores go through local      0, or 1 for contiguous
                memory: see `transpose`                        lines with a TEAM of 1
   BACKWARD     Whether groups take the tiles last to first    1 in every second pass */
#include "fourier/pass.cl"

#define TEAM_BITS (LENGTH_BITS - RADIX_BITS)
#define TEAM (1u << TEAM_BITS)
#define LINES (GROUP / TEAM)
#define SLICE (LENGTH / SLICES)
/* Reals in one row of local memory's banks: 32 banks of 4 bytes. */
#define BANKS (128 / (uint)sizeof(real))

enum { REAL_PART, IMAGINARY_PART };

FORCE_INLINE real get_part(point value, uint part) {
  return part == REAL_PART ? value.re : value.im;
}

FORCE_INLINE point with_part(point value, uint part, real number) {
  return part == REAL_PART ? make_point(number, value.im) : make_point(value.re, number);
}

/* How many teams are interleaved in a stage. The last stage follows the target's layout, and the
   others the source's. */
FORCE_INLINE uint interleaved_teams(uint stage) {
  const uint stride = stage > 0 && stage == LAST_STAGE ? TARGET_STRIDE : STRIDE;
  return stride < LINES ? stride : LINES;
}

/* A work-item's line within the tile, and its rank within that line's team. */
FORCE_INLINE uint line_of(uint item, uint stage) {
  const uint teams = interleaved_teams(stage);
  return item / (teams * TEAM) * teams + item % teams;
}

FORCE_INLINE uint rank_of(uint item, uint stage) {
  return item / interleaved_teams(stage) % TEAM;
}

/* The position in the line of a work-item's first output from a stage, in Stockham's order. */
FORCE_INLINE uint first_output(uint item, uint stage) {
  const uint rank = rank_of(item, stage), low_bits = stage_span(stage) - 1;
  return (rank & ~low_bits) * RADIX + (rank & low_bits);
}

/* Where a point lies in local memory after a stage. Work-items write runs of the stage's span, and
   padding spreads those over the banks. For positions with no bit in common, the slot of the sum is
   the sum of the slots, so each register's offset is a constant. */
FORCE_INLINE uint exchange_slot(uint stage, uint line, uint position) {
  const uint teams = interleaved_teams(stage), next = interleaved_teams(stage + 1);
  const uint padding = LINES < BANKS ? BANKS / LINES : 1;
  if (teams != next)
    return (line / next * (SLICE + padding) + position) * next + line % next;
  const uint flat = (line / teams * SLICE + position) * teams + line % teams;
  const uint run = stage_span(stage) * teams, period = run * RADIX;
  return run < BANKS ? flat + flat / (period > BANKS ? period : BANKS) * run : flat;
}

/* Passes one part of the outputs of `stage` to the work-items that need them for the next stage. */
FORCE_INLINE void exchange(register_block *block, local real *buffer, uint item, uint stage,
                           uint part) {
  const uint position = first_output(item, stage);
  local real *outputs = buffer + exchange_slot(stage, line_of(item, stage), position % SLICE);
  local const real *inputs =
      buffer + exchange_slot(stage, line_of(item, stage + 1), rank_of(item, stage + 1));
  real received[RADIX];
  UNROLLED for (uint slice = 0; slice < SLICES; slice++) {
    const bool is_first = stage == 0 && part == REAL_PART && slice == 0;
    if (!is_first)
      barrier(CLK_LOCAL_MEM_FENCE);
    if (SLICES == 1 || position / SLICE == slice) {
      UNROLLED for (uint at = 0; at < RADIX; at++) {
        outputs[exchange_slot(stage, 0, frequency(stage, at))] = get_part(block->at[at], part);
      }
    }
    /* In place, the global fence orders every work-item's loads before any work-item's stores. */
    if (is_first && IN_PLACE)
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    else
      barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint at = 0; at < RADIX / SLICES; at++) {
      received[slice * RADIX / SLICES + at] = inputs[exchange_slot(stage, 0, at * TEAM)];
    }
  }
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    block->at[at] = with_part(block->at[at], part, received[at]);
  }
}

/* The twiddles are loaded first, so that the exchange hides their latency. */
FORCE_INLINE void run_stage(register_block *block, local real *buffer, global const real *roots,
                            index_t first_line, uint item, uint stage) {
  const stage_twiddles twiddles = load_twiddles(roots, stage, first_line + line_of(item, stage),
                                                rank_of(item, stage) % stage_span(stage));
  if (stage > 0) {
    exchange(block, buffer, item, stage - 1, REAL_PART);
    exchange(block, buffer, item, stage - 1, IMAGINARY_PART);
  }
  transform_block(block, &twiddles, stage);
}

/* Which of the tile's points register `at` holds, in a pass that TRANSPOSES. */
enum {
  COALESCED,       /* point item + GROUP at */
  LINE_OF_SAMPLES, /* point `at` of line `item` */
  LINE_OF_OUTPUTS  /* point frequency(0, at) of line `item` */
};

FORCE_INLINE uint padded(uint position) {
  return position + position / BANKS;
}

FORCE_INLINE uint transpose_slot(uint layout, uint item, uint at) {
  if (layout == COALESCED)
    return padded(item) + padded(GROUP * at);
  return padded(LENGTH * item) + (layout == LINE_OF_SAMPLES ? at : frequency(0, at));
}

/* The reads are volatile, or PoCL 7 moves the last of them past a barrier, into the branch that
   stores them to y. */
FORCE_INLINE void transpose_part(register_block *block, local real *buffer, uint item, uint from,
                                 uint to, uint part) {
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    buffer[transpose_slot(from, item, at)] = get_part(block->at[at], part);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    const real number = ((volatile local real *)buffer)[transpose_slot(to, item, at)];
    block->at[at] = with_part(block->at[at], part, number);
  }
}

/* Work-items that each loaded a whole short line would not coalesce. So the group loads and stores
   its tile as one run, and changes the layout through local memory. */
FORCE_INLINE void transpose(register_block *block, local real *buffer, uint item, uint from,
                            uint to) {
  transpose_part(block, buffer, item, from, to, REAL_PART);
  barrier(CLK_LOCAL_MEM_FENCE);
  transpose_part(block, buffer, item, from, to, IMAGINARY_PART);
}

/* Where a position of a line lies, in reals from the line's start. */
FORCE_INLINE uint source_offset(uint position) {
  return 2 * (STRIDE * stack_column(position, TAIL_BITS) +
              (stack_row(position, TAIL_BITS) << COLUMN_BITS << ROW_BITS));
}

FORCE_INLINE uint target_offset(uint k) {
  return 2 *
         (TARGET_STRIDE * stack_column(k, HEAD_BITS) + (stack_row(k, HEAD_BITS) << COLUMN_BITS));
}

/* A point of the tile. Each that is loaded or stored is the sum of a work-item's coordinates and a
   register's, which are constant. */
typedef struct {
  uint line, position;
} coordinates;

/* The given coordinates, or in a pass that TRANSPOSES, those of the tile's point `flat`. */
FORCE_INLINE coordinates locate(uint line, uint position, uint flat) {
  coordinates place;
  place.line = TRANSPOSES ? flat / LENGTH : line;
  place.position = TRANSPOSES ? flat % LENGTH : position;
  return place;
}

/* After the first pass, a line's transforms lie in bit-reversed order. Lines past the end are 0. */
FORCE_INLINE void load_block(register_block *block, global const storage *input, index_t first_line,
                             index_t lines, index_t hop, uint item) {
  const uint rank = rank_of(item, 0);
  const coordinates base =
      locate(line_of(item, 0), REORDERS ? rank : reverse_bits(rank, TEAM_BITS) * RADIX, item);
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    const coordinates step =
        locate(0, REORDERS ? at * TEAM : reverse_bits(at, RADIX_BITS), at * GROUP);
    const index_t line = first_line + base.line + step.line;
    global const storage *source = input + (line_source(line, hop) + source_offset(base.position));
    REAL(2) value = 0;
    if (line < lines)
      value = LOAD_ALIGNED(2, source, source_offset(step.position));
    block->at[at] = make_point(value.x, value.y);
  }
}

FORCE_INLINE void store_block(const register_block *block, global storage *y, index_t first_line,
                              index_t lines, uint item) {
  const coordinates base = locate(line_of(item, LAST_STAGE), rank_of(item, LAST_STAGE), item);
  UNROLLED for (uint at = 0; at < RADIX; at++) {
    const coordinates step = locate(0, frequency(LAST_STAGE, at), at * GROUP);
    const index_t line = first_line + base.line + step.line;
    global storage *target = y + (line_target(line) + target_offset(base.position));
    if (line < lines)
      STORE_ALIGNED(2, ((REAL(2))(block->at[at].re, block->at[at].im)), target,
                    target_offset(step.position));
  }
}

kernel FIXED_GROUP(GROUP, 1) void fourier_pass(global const storage *restrict x, global storage *y,
                                               global const real *restrict roots, index_t lines,
                                               index_t hop) {
  local real buffer[LOCAL_REALS];
  const uint item = get_local_id(0);
  /* Running backward starts with the tiles that the last pass left in the cache. */
  const index_t tile = BACKWARD ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);
  const index_t first_line = tile * LINES;
  register_block block;

  load_block(&block, IN_PLACE ? y : x, first_line, lines, hop, item);
  if (TRANSPOSES)
    transpose(&block, buffer, item, COALESCED, LINE_OF_SAMPLES);

  /* clang-format off */
  run_stage(&block, buffer, roots, first_line, item, 0);
  if (STAGES > 1) run_stage(&block, buffer, roots, first_line, item, 1);
  if (STAGES > 2) run_stage(&block, buffer, roots, first_line, item, 2);
  if (STAGES > 3) run_stage(&block, buffer, roots, first_line, item, 3);
  if (STAGES > 4) run_stage(&block, buffer, roots, first_line, item, 4);
  if (STAGES > 5) run_stage(&block, buffer, roots, first_line, item, 5);
  /* clang-format on */

  if (TRANSPOSES) {
    barrier(CLK_LOCAL_MEM_FENCE);
    transpose(&block, buffer, item, LINE_OF_OUTPUTS, COALESCED);
  }
  store_block(&block, y, first_line, lines, item);
}
