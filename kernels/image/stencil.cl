/* Sums over a FILTER_ROWS x FILTER_COLUMNS window around each pixel, with zeros outside the image.

   A work-item computes a register block of ROWS rows, so that each load serves several sums. Its
   window adds a halo on every side. Dimension 0 runs along the rows, and dimension 1 counts bands
   of ROWS rows.

       . . . . . . . .   HALO_ROWS
       . . o o o o . .  \
       . . o o o o . .  / ROWS            o  the work-item's outputs
       . . . . . . . .   HALO_ROWS        .  the halo, which it only reads
       \_/ \_____/
        |   WIDTH
        HALO_COLUMNS

   There are two kernels: stencil_aligned.cl if PHASE is defined, and else stencil_strips.cl. Each
   lists its further -D names. src/benchmarks/image/stencil.c sets them all.

   -D name         Meaning                  Values               Knob
   FILTER_ROWS     The window's height      Odd, up to 255
   FILTER_COLUMNS  The window's width       Odd, up to 255
   ROWS            Rows in a block          1 to 16              rows
   WIDTH           Pixels in a vector       1, 2, 4, 8, 16       width */
#include "common/row_ends.cl"

#define HALO_ROWS (FILTER_ROWS / 2)
#define HALO_COLUMNS (FILTER_COLUMNS / 2)
#define TAPS (FILTER_ROWS * FILTER_COLUMNS)

typedef REAL(WIDTH) pixels;

/* The including file defines these two. add_tap adds one position of the window to the sum, and
   finish_sum makes the output from the whole sum and the input at the window's centre. Before
   including, it defines USES_CENTRE as false if that input need not be loaded. */
INLINED pixels add_tap(pixels sum, pixels value, real weight);
INLINED pixels finish_sum(pixels sum, pixels centre);

#ifdef PHASE
#include "image/stencil_aligned.cl"
#else
#include "image/stencil_strips.cl"
#endif
