/* What every attention kernel knows of the problem. src/benchmarks/language/attention.h sets these:

   -D name       Meaning                                  From
   D             A head's width                           the size
   SHARE         Query heads that share one cache head    heads / kv_heads
   SCORE_FACTOR  1 / sqrt(D)                              the size */
#ifndef ATTENTION_ROWS_CL
#define ATTENTION_ROWS_CL

#include "common/types.cl"

/* The queries are the last positions, and each sees itself and all before it. */
static INLINED index_t positions_seen(index_t query, index_t queries, index_t positions) {
  return positions - queries + query + 1;
}

#endif
