/* Local response normalisation: a stream where the span is 1, and else a stencil down columns. */
#include "image/lrn_response.cl"

#ifdef TALL
#define TERM(value, weight) (value) * (value)
#define FINISH(n, sum, centre) RESPONSE(n, centre, sum)
#include "image/stencil.cl"
#else
#include "common/stream.cl"

#define NORMALISE(n, i)                                                                            \
  do {                                                                                             \
    const REAL(n) value = LOAD_INPUT(n, x, i);                                                     \
    STORE_OUTPUT(n, RESPONSE(n, value, (value * value)), y, i);                                    \
  } while (0)

kernel void lrn(global const storage *restrict x, global storage *restrict y, index_t n) {
  STREAM(n, NORMALISE);
}
#endif
