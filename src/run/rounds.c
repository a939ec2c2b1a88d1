/* Orders the turns, and tells each what earlier turns have found. */
#include "run/rounds.h"

#include "base/random.h"
#include "run/round_policy.h"
#include "suite/identity.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Differs from call to call and from run to run, so that no order of turns is favoured. */
static uint64_t fresh_bits(void) {
  static atomic_uint calls;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  uint64_t moment = random_bits((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec);
  return random_bits(random_bits(moment, (uint64_t)getpid()), atomic_fetch_add(&calls, 1));
}

/* The letter keeps a spreadsheet from taking the name for a number. */
void name_new_batch(char name[BATCH_NAME_BYTES]) {
  snprintf(name, BATCH_NAME_BYTES, "b%010" PRIx64, fresh_bits() >> 24);
}

/* The members that are not done. Those with a single round keep the order of their rows, which can
   then be written one by one. The caller frees the list. */
static member **order_turns(group *self, size_t *count) {
  member **order = heap_allocate(self->count, sizeof *order);
  bool shuffles = false;
  for (member *each = self->members; each < self->members + self->count; each++) {
    if (!each->is_done) {
      order[(*count)++] = each;
      shuffles |= most_rounds(&each->item.settings) > 1;
    }
  }
  uint64_t stream = fresh_bits();
  for (size_t left = *count; shuffles && left > 1; left--) {
    size_t chosen = (size_t)(random_bits(stream, left) % left);
    member *last = order[left - 1];
    order[left - 1] = order[chosen];
    order[chosen] = last;
  }
  return order;
}

/* The member's own first round, or else that of one which runs the same kernels on the same side in
 * another memory mode; NULL if none has given figures. */
static const outcome *first_round_like(const group *self, const member *next) {
  if (next->round_count)
    return next->rounds;
  for (const member *other = self->members; other < self->members + self->count; other++)
    if (other->kernels == next->kernels && other->side == next->side && member_is_measured(other))
      return other->rounds;
  return NULL;
}

static case_turn plan_turn(const group *self, const member *next) {
  case_turn turn = {next->item, .problem = problem_key(&next->item),
                    .dump_folder = text_string(&next->dump_folder)};
  turn.checks_wanted = checks_for_next_round(next);
  turn.has_several_rounds = most_rounds(&next->item.settings) > 1;
  turn.explains = next->wants_explanation && !member_explanation(next);
  turn.share = divide_among_rounds(&turn.item.settings, next->round_count);
  const outcome *first = first_round_like(self, next);
  if (first) {
    /* Every round and every mode does the work that the first turn calibrated. */
    pin_knobs(&turn.item, &first->knobs);
    /* An output is dumped when it is verified, so each member that dumps must verify once. */
    if (next->round_count || !turn.dump_folder[0])
      turn.known = first->verified;
  } else if (next->earlier_knobs.known) {
    pin_knobs(&turn.item, &next->earlier_knobs);
  }
  return turn;
}

static bool take_turn(group *self, member *next) {
  case_turn turn = plan_turn(self, next);
  outcome result;
  member_use_device(next);
  if (supervisor_has_given_up(next->workers) || !supervisor_run(next->workers, &turn, &result))
    return false;

  *APPEND(next->rounds, next->round_count) = result;
  next->is_done = member_has_ended(next);
  return true;
}

void group_stop_workers(const group *self) {
  for (const member *each = self->members; each < self->members + self->count; each++)
    if (each->workers->last_benchmark)
      supervisor_stop_worker(each->workers);
}

bool group_run_round(group *self, turn_observer observer) {
  size_t count = 0;
  member **order = order_turns(self, &count);
  bool goes_on = true;
  for (size_t at = 0; at < count && goes_on; at++) {
    if (observer.before)
      observer.before(observer.context, order[at]);
    goes_on = take_turn(self, order[at]) &&
              (!observer.after || observer.after(observer.context, order[at]));
  }
  free(order);
  return goes_on;
}
