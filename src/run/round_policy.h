/* How many rounds a case gets, and how much of its sampling falls to each. */
#ifndef RUN_ROUND_POLICY_H
#define RUN_ROUND_POLICY_H

#include "run/group.h"

size_t most_rounds(const case_settings *settings);

/* With `rounds: auto`, gives round number `round`, from 0, its part of a stated number of
   iterations, and shortens the cooldown of every round but the first. Returns its share of
   `max_time`. */
double divide_among_rounds(case_settings *settings, size_t round);

/* How many iterations the next round should check, so that a rare wrong one is found. */
size_t checks_for_next_round(const member *self);

/* Whether the member has failed, or has had all the rounds that it can get. */
bool member_has_ended(const member *self);

/* After a round: sets `is_done` in each member that is to get no more. */
void group_decide(group *self);

#endif
