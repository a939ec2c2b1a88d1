/* A filter over an image, as a stencil. */
#define TERM(value, weight) (value) * (weight)
#define FINISH(n, sum, centre) (sum)

#include "image/stencil.cl"
