/* How a GPU's work-items share lines, and pass points to one another through local memory.

   A group transforms a tile of LINES lines. In each stage a team shares each line, with a work-item
   for each block. A stage with larger blocks has smaller teams, and leaves the last work-items
   idle. Neighbouring work-items touch neighbouring addresses, so where lines are interleaved in
   memory, teams are interleaved too. With teams of 4:

     work-item             0 1 2 3 4 5 6 7
     STRIDE 1    its line  0 0 0 0 1 1 1 1
                 its rank  0 1 2 3 0 1 2 3
     STRIDE 2    its line  0 1 0 1 0 1 0 1
                 its rank  0 0 1 1 2 2 3 3

   Between stages a team exchanges its points. The real parts go first and the imaginary parts
   second, which halves the memory needed. Two SLICES halve it again.

   exchange.c sets these. The names of pass.cl apply too, with a WIDTH of 1.

   -D name       Meaning                                         Values
   GROUP         Work-items in a group; knob `group`, at most    LINES x the largest team
   LINES         Lines in a tile                                 1 up
   TARGET_TEAMS  Interleaved teams in the last stage             A divisor of LINES
   SOURCE_TEAMS  Interleaved teams in the other stages           A divisor of LINES
   SLICES        Pieces in which a line is exchanged; `slices`   1; or 2 if LENGTH is a power of two
   LOCAL_REALS   Size of the exchange buffer, with its padding   1 up
   PADDINGS      In the source's first lines: the array below */
#ifndef FOURIER_EXCHANGE_CL
#define FOURIER_EXCHANGE_CL

#include "fourier/pass.cl"

#define SLICE (LENGTH / SLICES)

/* After each stage, local memory has `reals` unused ones after every `period`. That spreads the
   work-items' writes over its banks. */
typedef struct {
  uint period, reals;
} padding;

constant padding paddings[STAGES] = {PADDINGS};

enum { REAL_PART, IMAGINARY_PART };

FORCE_INLINE real get_part(point value, uint part) {
  return part == REAL_PART ? value.re : value.im;
}

FORCE_INLINE point with_part(point value, uint part, real number) {
  return part == REAL_PART ? make_point(number, value.im) : make_point(value.re, number);
}

FORCE_INLINE uint team_size(uint stage) {
  return LENGTH / stages[stage].block;
}

FORCE_INLINE bool is_active(uint item, uint stage) {
  return LINES * team_size(stage) == GROUP || item < LINES * team_size(stage);
}

FORCE_INLINE uint interleaved_teams(uint stage) {
  return stage == LAST_STAGE ? TARGET_TEAMS : SOURCE_TEAMS;
}

/* A work-item's line within the tile, and its rank within that line's team. */
FORCE_INLINE uint line_of(uint item, uint stage) {
  const uint teams = interleaved_teams(stage);
  return (teams == LINES ? 0 : item / (teams * team_size(stage)) * teams) + item % teams;
}

FORCE_INLINE uint rank_of(uint item, uint stage) {
  return item / interleaved_teams(stage) % team_size(stage);
}

/* The position in the line of a work-item's first output from a stage, in Stockham's order. */
FORCE_INLINE uint first_output(uint item, uint stage) {
  const uint rank = rank_of(item, stage), k = rank % stages[stage].step;
  return (rank - k) * stages[stage].radix + k;
}

FORCE_INLINE uint padded(uint slot, uint stage) {
  return slot + slot / paddings[stage].period * paddings[stage].reals;
}

/* Where a point lies in local memory between `stage` and `next`. The slot of a work-item's position
   plus a register's is the sum of their slots, so each register's offset is a constant. */
FORCE_INLINE uint exchange_slot(uint stage, uint next, uint line, uint position) {
  const uint teams = interleaved_teams(next), others = line / teams * SLICE * teams;
  /* Where the interleaving changes, the period is a whole set of interleaved lines. */
  if (teams != interleaved_teams(stage))
    return others + line / teams * paddings[stage].reals + position * teams + line % teams;
  return padded(others + position * teams + line % teams, stage);
}

/* Passes one part of the outputs of `stage` to the work-items that need them for `next`. Unless it
   `is_first`, it waits for the buffer's last readers. */
FORCE_INLINE void exchange_part(register_block *block, local real *buffer, uint item, uint stage,
                                uint next, uint part, bool is_first) {
  const uint position = first_output(item, stage), count = stages[next].block / SLICES;
  local real *outputs = buffer + exchange_slot(stage, next, line_of(item, stage), position % SLICE);
  local const real *inputs =
      buffer + exchange_slot(stage, next, line_of(item, next), rank_of(item, next));
  real received[REGISTERS] = {0};
  UNROLLED for (uint slice = 0; slice < SLICES; slice++) {
    if (!is_first || slice > 0)
      barrier(CLK_LOCAL_MEM_FENCE);
    if (is_active(item, stage) && (SLICES == 1 || position / SLICE == slice)) {
      FULLY_UNROLLED for (uint at = 0; at < stages[stage].block; at++) {
        outputs[exchange_slot(stage, next, 0, position_of(stage, at))] =
            get_part(block->at[at], part);
      }
    }
    /* In place, the global fence orders every work-item's loads before any work-item's stores. */
    if (is_first && slice == 0 && IN_PLACE)
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    else
      barrier(CLK_LOCAL_MEM_FENCE);
    if (is_active(item, next)) {
      FULLY_UNROLLED for (uint at = 0; at < count; at++) {
        received[slice * count + at] = inputs[exchange_slot(stage, next, 0, at * team_size(next))];
      }
    }
  }
  UNROLLED for (uint at = 0; at < REGISTERS; at++) {
    block->at[at] = with_part(block->at[at], part, received[at]);
  }
}

FORCE_INLINE void exchange(register_block *block, local real *buffer, uint item, uint stage,
                           uint next, bool is_first) {
  exchange_part(block, buffer, item, stage, next, REAL_PART, is_first);
  exchange_part(block, buffer, item, stage, next, IMAGINARY_PART, false);
}

/* Which of the tile's points register `at` holds, where each line has a single work-item. */
enum {
  COALESCED, /* point item + GROUP at */
  WHOLE_LINE /* point `at` of line `item` */
};

FORCE_INLINE uint transpose_slot(uint layout, uint item, uint at) {
  return layout == COALESCED ? padded(item, 0) + padded(GROUP * at, 0)
                             : padded(LENGTH * item, 0) + at;
}

/* The reads are volatile, or PoCL 7 moves the last of them past a barrier, into the branch that
   stores them to y. */
FORCE_INLINE void transpose_part(register_block *block, local real *buffer, uint item, uint from,
                                 uint to, uint part) {
  UNROLLED for (uint at = 0; at < REGISTERS; at++) {
    buffer[transpose_slot(from, item, at)] = get_part(block->at[at], part);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (uint at = 0; at < REGISTERS; at++) {
    const real number = ((volatile local real *)buffer)[transpose_slot(to, item, at)];
    block->at[at] = with_part(block->at[at], part, number);
  }
}

/* Changes from one of those layouts to the other. */
FORCE_INLINE void transpose(register_block *block, local real *buffer, uint item, uint from,
                            uint to) {
  transpose_part(block, buffer, item, from, to, REAL_PART);
  barrier(CLK_LOCAL_MEM_FENCE);
  transpose_part(block, buffer, item, from, to, IMAGINARY_PART);
}

#endif
