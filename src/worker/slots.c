/* Every slot plans the case for itself, so slots share nothing but the context and the programs. */
#include "worker/slots.h"

#include "chain/chain.h"
#include "execute/lifecycle.h"

#include <inttypes.h>

/* With other data in each slot, a frame that gets another's output is a mismatch. Expected outputs
   that come from files are right for one seed only. */
static uint64_t seed_of_slot(const bench_case *item, size_t index) {
  return item->settings.seed + (expects_files(item->benchmark) ? 0 : index);
}

static frame_slot *add_slot(slot_set *slots, const bench_case *item, const verification *known) {
  size_t index = slots->count++;
  frame_slot *slot = &slots->items[index];
  slot->item = *item;
  slot->item.settings.seed = seed_of_slot(item, index);
  slot->run.item = &slot->item;
  slot->run.has_run_before = known->hashes[0] != 0;
  slot->check = (validation){&slot->run, .accepted_hash = known->hashes[index]};
  return slot;
}

validation *slots_begin(slot_set *slots, session *open, const bench_case *item,
                        const verification *known) {
  frame_slot *first = add_slot(slots, item, known);
  first->run.session = open;
  return &first->check;
}

bool slots_add_further(slot_set *slots, const verification *known) {
  const frame_slot *first = slots->items;
  while (slots->count < first->item.in_flight) {
    session *own = &slots->items[slots->count].own;
    if (!session_open_beside(own, first->run.session, &first->run.job->stop))
      return false;
    frame_slot *slot = add_slot(slots, &first->item, known);
    slot->run.session = own;
    if (!execution_prepare(&slot->run, &first->run.job->used) || !validate_once(&slot->check))
      break;
  }
  return slots_are_sound(slots);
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
    slots->items->check.checks += slot->check.checks;
    slot->check.checks = 0;
  }
  return !first->stop.failed && !first->checked.mismatch.failed;
}

void slots_end(slot_set *slots) {
  for (size_t index = 0; index < MAX_IN_FLIGHT; index++) {
    frame_slot *slot = &slots->items[index];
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
