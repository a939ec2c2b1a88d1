/* Searches the ways to write a length as a product of radices. */
#include "benchmarks/fourier/stages.h"

#include "benchmarks/fourier/factors.h"

typedef struct {
  uint64_t length;
  stage_limits most;
  stage_list best;
} search;

/* A team holds the largest block's registers for all of its work-items, whether a stage uses them
   or not. More registers for each leave room for fewer work-items. The loads and stores count as
   one more stage. The weights were fitted to kernel times on an NVIDIA H200. */
uint64_t stages_cost(const stage_list *list) {
  return (list->count + 1) * list->team * list->registers * (64 + list->registers);
}

static uint64_t largest_divisor(uint64_t number, uint64_t most) {
  while (most > 1 && number % most != 0)
    most--;
  return cls_max(1, most);
}

/* Gives each block as many butterflies as fit the registers. Those of the last stage differ in
   frequency, and those of the others, which only a GPU combines, belong to different transforms. */
static stage_list fill_blocks(const search *state, stage_list list, uint64_t registers) {
  list.registers = list.team = 0;
  for (size_t at = 0; at < list.count; at++) {
    fourier_stage *stage = &list.items[at];
    bool is_last = at + 1 == list.count;
    uint64_t transforms = state->most.team ? state->length / (stage->span * stage->radix) : 1;
    uint64_t butterflies =
        largest_divisor(is_last ? stage->span : transforms, registers / stage->radix);
    stage->block = stage->radix * butterflies;
    stage->step = is_last ? stage->span / butterflies : stage->span;
    list.registers = cls_max(list.registers, stage->block);
    list.team = cls_max(list.team, state->length / stage->block);
  }
  return list;
}

static void consider(search *state, stage_list radices) {
  uint64_t largest = radices.items[0].radix;
  uint64_t most = state->most.team ? cls_max(largest, state->most.registers)
                                   : cls_min(largest, state->most.registers);
  for (uint64_t registers = cls_min(largest, most); registers <= most; registers++) {
    stage_list list = fill_blocks(state, radices, registers);
    bool fits = !state->most.team || list.team <= state->most.team;
    if (fits && (!state->best.count || stages_cost(&list) < stages_cost(&state->best)))
      state->best = list;
  }
}

/* Tries every way to go on with `left` more stages, of radices that never rise. */
static void extend(search *state, stage_list list, size_t left, uint64_t span, uint64_t highest) {
  uint64_t rest = state->length / span;
  if (left == 0) {
    if (rest == 1)
      consider(state, list);
    return;
  }
  fourier_stage *stage = &list.items[list.count++];
  for (uint64_t radix = cls_min(highest, rest); radix > 1; radix--) {
    if (rest % radix == 0 && (radix <= state->most.registers || is_small_prime(radix))) {
      *stage = (fourier_stage){.radix = radix, .span = span};
      extend(state, list, left - 1, span * radix, radix);
    }
  }
}

stage_list stages_choose(uint64_t length, stage_limits most) {
  search state = {.length = length, .most = most};
  if (length == 1)
    stages_append(&state.best, 1);
  /* On a GPU, one more stage may pay if it makes the blocks more alike. */
  for (size_t count = 1; length > 1 && count <= most.count; count++)
    if (!state.best.count || (most.team && count == state.best.count + 1))
      extend(&state, (stage_list){0}, count, 1, cls_max(most.registers, LARGEST_PRIME));
  return state.best;
}

void stages_append(stage_list *list, uint64_t radix) {
  uint64_t span = 1;
  for (size_t at = 0; at < list->count; at++)
    span *= list->items[at].radix;
  list->items[list->count++] = (fourier_stage){radix, span, radix, span};
  list->registers = cls_max(list->registers, radix);
  list->team = cls_max(list->team * radix, span);
}
