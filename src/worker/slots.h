/* The slots of a case. Each frame in flight needs one: a queue, buffers and data of its own.
   A case that runs one iteration at a time has only the first. */
#ifndef WORKER_SLOTS_H
#define WORKER_SLOTS_H

#include "worker/validation.h"

typedef struct {
  session own;     /* unused in the first slot, which has the worker's */
  bench_case item; /* the case, with the slot's seed and data set */
  execution run;   /* between turns, it holds only the generated inputs */
  validation check;
  bool has_two_sets;
  bool sets_differ; /* in their outputs, so a frame that was not computed has a wrong checksum */
  uint64_t other_hash, other_checksum; /* what `check` has accepted for the set not in use */
} frame_slot;

/* A zeroed set is empty. The first slot's job holds the error or mismatch of any of them. */
typedef struct {
  frame_slot items[MAX_IN_FLIGHT];
  size_t count; /* of those in use in this turn */
} slot_set;

/* Begins a turn with the first slot, which the caller prepares and verifies. */
validation *slots_begin(slot_set *slots, session *open, const bench_case *item,
                        const verification *known);

/* Where the case runs frames: prepares the further slots with the first one's knobs, gives each
   slot a second data set, and verifies them all. */
bool slots_add_further(slot_set *slots, const verification *known);

/* The slot's next frame gets its other data set, if it has one. */
void slot_switch_data(frame_slot *slot);

/* Notes which outputs have been verified, for later turns. */
void slots_note_hashes(const slot_set *slots, verification *found);

/* Moves what the further slots have found to the first. Returns false if any slot has failed. */
bool slots_are_sound(slot_set *slots);

/* Keeps the inputs, for a next turn of the same problem. */
void slots_end(slot_set *slots);

void slots_release(slot_set *slots);

#endif
