/* One FFT pass for GPUs, as Stockham stages in registers. stage.cl and pass.cl explain the terms,
   and exchange.cl draws how work-items share the lines.

   A work-item loads a block, and then by turns does a stage on it and exchanges it for the next
   stage's block. It stores the last one.

   tuned_gpu.c sets these. The names of exchange.cl apply too.

   -D name     Meaning                                               Values
   TRANSPOSES  Whether each work-item has a whole contiguous line.   0, or 1 if GROUP is a
               Its accesses would not coalesce, so the group loads   multiple of LENGTH
               and stores its tile as one run, through local memory
   BACKWARD    Whether groups take the tiles last to first           1 in every second pass */
#include "fourier/exchange.cl"

/* The twiddles are loaded first, so that the exchange hides their latency. */
FORCE_INLINE void run_stage(register_block *block, local real *buffer, global const real *roots,
                            index_t first_line, uint item, bool is_again, uint stage) {
  const stage_twiddles twiddles = line_twiddles(roots, stage, first_line + line_of(item, stage),
                                                rank_of(item, stage) % stages[stage].step);
  if (stage > 0)
    exchange(block, buffer, item, stage - 1, stage, stage == 1 && !is_again);
  transform_block(block, &twiddles, stage);
}

/* `is_again` says that this is the tile's second transform. */
FORCE_INLINE void transform_tile(register_block *block, local real *buffer,
                                 global const real *roots, index_t first_line, uint item,
                                 bool is_again) {
  /* clang-format off */
  run_stage(block, buffer, roots, first_line, item, is_again, 0);
  if (STAGES > 1) run_stage(block, buffer, roots, first_line, item, is_again, 1);
  if (STAGES > 2) run_stage(block, buffer, roots, first_line, item, is_again, 2);
  if (STAGES > 3) run_stage(block, buffer, roots, first_line, item, is_again, 3);
  if (STAGES > 4) run_stage(block, buffer, roots, first_line, item, is_again, 4);
  if (STAGES > 5) run_stage(block, buffer, roots, first_line, item, is_again, 5);
  if (STAGES > 6) run_stage(block, buffer, roots, first_line, item, is_again, 6);
  if (STAGES > 7) run_stage(block, buffer, roots, first_line, item, is_again, 7);
  if (STAGES > 8) run_stage(block, buffer, roots, first_line, item, is_again, 8);
  if (STAGES > 9) run_stage(block, buffer, roots, first_line, item, is_again, 9);
  /* clang-format on */
}

/* Turns a transform of padded lines into their circular convolution with the chirp, conjugated. */
FORCE_INLINE void convolve(register_block *block, local real *buffer, global const real *roots,
                           index_t first_line, uint item) {
  FULLY_UNROLLED for (uint at = 0; at < stages[LAST_STAGE].block; at++) {
    const uint k = rank_of(item, LAST_STAGE) + position_of(LAST_STAGE, at);
    block->at[at] = conjugate(multiply(block->at[at], table_entry(roots, FILTER + k)));
  }
  /* With equal blocks, each work-item already holds its inputs to the first stage. */
  if (stages[LAST_STAGE].block != stages[0].block)
    exchange(block, buffer, item, LAST_STAGE, 0, false);
  transform_tile(block, buffer, roots, first_line, item, true);
}

/* The rows of a stack take turns every TAIL points in the source, and every HEAD in the target. */
#define COLUMNS (LENGTH / STACK)
#define TAIL (COLUMNS / HEAD)

/* Where a position of a line lies, in reals from the line's start. */
FORCE_INLINE index_t source_offset(uint position) {
  return 2 * ((index_t)STRIDE * stack_column(position, TAIL) +
              stack_row(position, TAIL) * COLUMNS * ROWS);
}

FORCE_INLINE index_t target_offset(uint k) {
  return 2 * ((index_t)TARGET_STRIDE * stack_column(k, HEAD) + stack_row(k, HEAD) * COLUMNS);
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

/* Whether a point is in memory. The first test of the position is known when compiling. */
FORCE_INLINE bool exists(coordinates base, coordinates step, index_t first_line, index_t lines) {
  return first_line + base.line + step.line < lines &&
         (!CONVOLVES || (step.position < POINTS && base.position + step.position < POINTS));
}

/* Padding, and lines past the end, are 0. */
FORCE_INLINE void load_block(register_block *block, global const storage *input,
                             global const real *roots, index_t first_line, index_t lines,
                             index_t hop, uint item) {
  const coordinates base = locate(line_of(item, 0), rank_of(item, 0), item);
  FULLY_UNROLLED for (uint at = 0; at < stages[0].block; at++) {
    const coordinates step = locate(0, at * team_size(0), at * GROUP);
    const index_t line = first_line + base.line + step.line;
    global const storage *source = input + (line_source(line, hop) + source_offset(base.position));
    point value = make_point(0, 0);
    if (is_active(item, 0) && exists(base, step, first_line, lines))
      value = load_point(source + source_offset(step.position));
    if (CONVOLVES && step.position < POINTS)
      value = multiply(value, table_entry(roots, CHIRP + base.position + step.position));
    block->at[at] = value;
  }
}

FORCE_INLINE void store_block(const register_block *block, global storage *y,
                              global const real *roots, index_t first_line, index_t lines,
                              uint item) {
  const coordinates base = locate(line_of(item, LAST_STAGE), rank_of(item, LAST_STAGE), item);
  FULLY_UNROLLED for (uint at = 0; at < stages[LAST_STAGE].block; at++) {
    const coordinates step = locate(0, position_of(LAST_STAGE, at), at * GROUP);
    const index_t line = first_line + base.line + step.line;
    global storage *target = y + (line_target(line) + target_offset(base.position));
    point value = block->at[at];
    if (CONVOLVES && step.position < POINTS)
      value = multiply(conjugate(value), table_entry(roots, CHIRP + base.position + step.position));
    if (is_active(item, LAST_STAGE) && exists(base, step, first_line, lines))
      store_point(value, target + target_offset(step.position));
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

  load_block(&block, IN_PLACE ? y : x, roots, first_line, lines, hop, item);
  if (TRANSPOSES)
    transpose(&block, buffer, item, COALESCED, WHOLE_LINE);
  transform_tile(&block, buffer, roots, first_line, item, false);
  if (CONVOLVES)
    convolve(&block, buffer, roots, first_line, item);
  if (TRANSPOSES) {
    barrier(CLK_LOCAL_MEM_FENCE);
    transpose(&block, buffer, item, WHOLE_LINE, COALESCED);
  }
  store_block(&block, y, roots, first_line, lines, item);
}
