/* A k x k filter over an image, with zeros outside it: the tuned conv2d.

   This file is only the arithmetic. stencil.cl has the kernel, and lists the -D names. */
#define USES_CENTRE false
#include "image/stencil.cl"

INLINED pixels add_tap(pixels sum, pixels value, real weight) {
  return sum + value * weight;
}

INLINED pixels finish_sum(pixels sum, pixels centre) {
  return sum;
}
