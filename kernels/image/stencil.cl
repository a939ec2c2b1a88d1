/* Sums over a TALL x BROAD neighbourhood of each pixel, with zeros outside the image.

   The including file defines TERM(value, weight), and FINISH(n, sum, centre) for n pixels. A
   work-item computes ROWS rows of WIDTH pixels, so that what it loads serves several sums. */
#include "common/row_ends.cl"

#define ABOVE (TALL / 2)
#define BESIDE (BROAD / 2)

#ifdef PHASE
#include "image/stencil_aligned.cl"
#else
#include "image/stencil_strips.cl"
#endif
