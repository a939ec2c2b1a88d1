/* Writes and reads the history as part of a message. */
#include "process/pick_history.h"

void code_pick_history(codec *self, pick_history *history) {
  history->count = code_index(self, history->count, MOST_PICKS + 1);
  history->is_closed = code_flag(self, history->is_closed);
  for (timed_pick *each = history->items; each < history->items + history->count; each++) {
    each->kind = code_bits(self, each->kind);
    each->program = code_bits(self, each->program);
    each->operations = code_number(self, each->operations);
    each->bytes = code_number(self, each->bytes);
    each->count = code_index(self, each->count, CLS_MAX_CANDIDATES + 1);
    for (size_t at = 0; at < each->count; at++)
      each->ranking[at] = (uint8_t)code_index(self, each->ranking[at], CLS_MAX_CANDIDATES);
  }
}
