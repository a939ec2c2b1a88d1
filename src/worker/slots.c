/* Every slot plans the case for itself, so slots share nothing but the context and the programs. */
#include "worker/slots.h"

#include "chain/chain.h"
#include "execute/data_sets.h"
#include "execute/lifecycle.h"

#include <inttypes.h>

/* With other data in each slot, a frame that gets another's output is a mismatch. Expected outputs
   that come from files are right for the case's own data only. */
static frame_slot *add_slot(slot_set *slots, const bench_case *item, const verification *known) {
  size_t index = slots->count++;
  frame_slot *slot = &slots->items[index];
  slot->item = *item;
  if (!expects_files(item->benchmark)) {
    slot->item.settings.seed += index;
    slot->item.data_set = 2 * (unsigned)index;
  }
  slot->has_two_sets = slot->sets_differ = false;
  slot->run.item = &slot->item;
  slot->run.has_run_before = known->hashes[0] != 0;
  slot->check = (validation){&slot->run, .accepted_hash = known->hashes[slot->item.data_set]};
  return slot;
}

validation *slots_begin(slot_set *slots, session *open, const bench_case *item,
                        const verification *known) {
  frame_slot *first = add_slot(slots, item, known);
  first->run.session = open;
  return &first->check;
}

static void swap(uint64_t *a, uint64_t *b) {
  uint64_t former = *a;
  *a = *b;
  *b = former;
}

static void switch_check(frame_slot *slot) {
  swap(&slot->check.accepted_hash, &slot->other_hash);
  swap(&slot->check.accepted_checksum, &slot->other_checksum);
  slot->check.has_verified = false;
}

void slot_switch_data(frame_slot *slot) {
  if (slot->has_two_sets) {
    data_sets_switch(&slot->run, &slot->item);
    switch_check(slot);
  }
}

static bool add_second_set(frame_slot *slot, const verification *known) {
  slot->has_two_sets =
      !expects_files(slot->item.benchmark) && data_sets_add_second(&slot->run, &slot->item);
  if (!slot->has_two_sets)
    return !slot->run.job->stop.failed;
  slot->other_hash = known->hashes[slot->item.data_set];
  switch_check(slot);
  bool is_right = validate_once(&slot->check);
  slot->sets_differ = slot->check.accepted_checksum != slot->other_checksum;
  return is_right;
}

bool slots_add_further(slot_set *slots, const verification *known) {
  frame_slot *first = slots->items;
  if (!case_runs_frames(&first->item))
    return true;
  bool is_right = true;
  while (is_right && slots->count < first->item.in_flight) {
    session *own = &slots->items[slots->count].own;
    if (!session_open_beside(own, first->run.session, &first->run.job->stop))
      return false;
    frame_slot *slot = add_slot(slots, &first->item, known);
    slot->run.session = own;
    slot->check.dump_folder = first->check.dump_folder;
    is_right = execution_prepare(&slot->run, &first->run.job->used) && validate_once(&slot->check);
  }
  for (size_t index = 0; is_right && index < slots->count; index++)
    is_right = add_second_set(&slots->items[index], known);
  return slots_are_sound(slots);
}

void slots_note_hashes(const slot_set *slots, verification *found) {
  for (const frame_slot *slot = slots->items; slot < slots->items + slots->count; slot++) {
    found->hashes[slot->item.data_set] = slot->check.accepted_hash;
    if (slot->has_two_sets)
      found->hashes[slot->item.data_set ^ 1] = slot->other_hash;
  }
}

static void add_finding(failure *target, const failure *found, const frame_slot *slot,
                        size_t index) {
  if (found->failed)
    fail(target, "%s (in slot %zu, whose seed is %" PRIu64 ")", found->message, index + 1,
         slot->item.settings.seed);
}

bool slots_are_sound(slot_set *slots) {
  job *first = slots->items->run.job;
  for (size_t index = 1; index < slots->count; index++) {
    frame_slot *slot = &slots->items[index];
    const job *plan = slot->run.job;
    first->is_skipped |= plan->is_skipped && !first->stop.failed;
    add_finding(&first->stop, &plan->stop, slot, index);
    add_finding(&first->checked.mismatch, &plan->checked.mismatch, slot, index);
    keep_worse_error(&first->checked, &plan->checked);
    if (slot->check.dump_error.failed)
      slots->items->check.dump_error = slot->check.dump_error;
    slots->items->check.checks += slot->check.checks;
    slot->check.checks = 0;
  }
  return !first->stop.failed && !first->checked.mismatch.failed;
}

void slots_end(slot_set *slots) {
  for (size_t index = 0; index < MAX_IN_FLIGHT; index++) {
    frame_slot *slot = &slots->items[index];
    if (index < slots->count && slot->item.data_set % 2)
      slot_switch_data(slot); /* the next turn begins with the first set */
    if (index < slots->count)
      execution_keep_only_inputs(&slot->run);
    else
      execution_release(&slot->run);
    session_close(&slot->own);
  }
  slots->count = 0;
}

void slots_release(slot_set *slots) {
  for (size_t index = 0; index < MAX_IN_FLIGHT; index++)
    execution_release(&slots->items[index].run);
}
