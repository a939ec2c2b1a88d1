/* A convolution layer whose sums are short: a depthwise one, or one with few channels. It reads x
   straight from global memory, and uses each value for every window of its block that holds it.

   A *block* is BLOCK_ROWS x BLOCK_COLUMNS pixels of y, for VECTORS x WIDTH neighbouring filters,
   and its sums stay in registers:

          x                          y
      +--------------+          +----------+        Drawn: a block of 2 x 4 pixels, and the
      |  ######      |          |          |        4 x 6 pixels that its windows of 3 x 3 cover.
      |  ######      |   --->   |   ####   |        Each row of those is loaded once.
      |  ######      |          |   ####   |
      |  ######      |          |          |
      +--------------+          +----------+

   On a GPU a work-item takes one block. Neighbours take neighbouring filters, and then the blocks
   further along the row, so their loads and stores coalesce. On a CPU a work-item takes a whole
   row of blocks in that same order.

   The weights are SIDE x SIDE x channels x filters; in a depthwise layer, without the channels.

   src/benchmarks/network/conv_layer_windows.c sets these:

   -D name         Knob     Meaning, and legal values
   DEPTHWISE                The parameter: 0 or 1
   SIDE, STRIDE             The parameters k and stride
   CPU_PATH        path     Defined for a CPU
   BLOCK_ROWS      rows     A block's pixels down
   BLOCK_COLUMNS   columns  A block's pixels across
   WIDTH           width    Filters in a vector: 1, 2, 4, 8 or 16
   VECTORS         vectors  Vectors in a block: 1 if depthwise. A block has no more filters than the
                            layer, and on a GPU their number divides the layer's
   UNROLL_ROWS              1 unrolls the loop over the rows of x; needed with several BLOCK_ROWS
   BYPASS_CACHE    bypass   Optional, where a block's filters are whole cache lines
   FIXED_CHANNELS,          Optional: those parameters as constants, which saves address arithmetic
   FIXED_FILTERS
   FIXED_ROWS,              Optional: likewise the size of an image of x
   FIXED_COLUMNS
   PATCH_ROW                Optional, for a dense layer on a CPU: the pixels under a block are first
                            converted into a *patch* of floats, with rows this long: 8 or more
   READS_IMAGE     image    Optional, with a WIDTH of 4: w is an image, with a row for each term
   HALF_CHAIN               For the variant `half`, where each whole sum stays in a half */
#include "common/operand_image.cl"

enum {
  BLOCK_FILTERS = VECTORS * WIDTH,
  SPAN_ROWS = (BLOCK_ROWS - 1) * STRIDE + SIDE, /* the pixels of x under a block */
  SPAN_COLUMNS = (BLOCK_COLUMNS - 1) * STRIDE + SIDE
};

typedef MATH(WIDTH) filter_vector;

/* Where a CPU's last block of filters is shifted back, it may start anywhere. */
#if defined(CPU_PATH) && !defined(BYPASS_CACHE)
#define LOAD_VECTOR(p, i) LOAD(WIDTH, p, i)
#define STORE_VECTOR(value, p, i) STORE(WIDTH, value, p, i)
#else
#define LOAD_VECTOR(p, i) LOAD_MATH(WIDTH, p, i)
#define STORE_VECTOR(value, p, i) STORE_OUTPUT(WIDTH, value, p, i)
#endif

/* The weights of a vector of filters, for one term of the sums. */
static INLINED filter_vector load_weights(image_or_buffer w, size_t term, size_t filter,
                                          size_t filters) {
#ifdef READS_IMAGE
  return read_four(w, term, filter);
#else
  return LOAD_VECTOR(w, term * filters + filter);
#endif
}

#if UNROLL_ROWS
#define OVER_ROWS UNROLLED
#else
#define OVER_ROWS ROLLED
#endif

/* One image of the batch. */
typedef struct {
  global const storage *x, *bias;
  global storage *y;
  index_t rows, columns, out_rows, out_columns, channels, filters;
} layer;

/* A block's first row, column and filter in y. */
typedef struct {
  index_t row, column, filter;
#ifdef PATCH_ROW
  const real *patch; /* the pixels under it, unless it is at an edge */
#endif
} corner;

/* The arrays are wrapped in structs because Vivante's compiler refuses a private array as an
   argument. */
typedef struct {
  filter_vector sums[BLOCK_ROWS][BLOCK_COLUMNS][VECTORS];
} register_block;

/* The channels of a pixel of x that are used at a time. */
#if DEPTHWISE
#define PIXEL_WIDTH WIDTH
#else
#define PIXEL_WIDTH 1
#endif

typedef struct {
  MATH(PIXEL_WIDTH) pixels[SPAN_COLUMNS];
} span_row;

/* On a GPU, converting halves inside the condition would make each load wait for the one before. */
static INLINED MATH(PIXEL_WIDTH) load_pixel(global const storage *from, bool is_inside) {
#ifdef CPU_PATH
  return is_inside ? LOAD(PIXEL_WIDTH, from, 0) : 0;
#else
  PACKED(PIXEL_WIDTH) bits = 0;
  if (is_inside)
    bits = *(global const PACKED(PIXEL_WIDTH) *)from;
  return UNPACK_MATH(PIXEL_WIDTH, bits);
#endif
}

/* The first row or column of x in a window. Before the edge it wraps around, so that one comparison
   checks both edges. */
static INLINED index_t window_start(index_t in_y) {
  return in_y * STRIDE - SIDE / 2;
}

/* Loads row `down` of the pixels under a block, from `channel` on. */
static INLINED void load_row(span_row *span, layer l, corner first, uint down, index_t channel,
                             bool is_checked) {
  const index_t row = window_start(first.row) + down, left = window_start(first.column);
  global const storage *from = l.x + (offset_t)((row * l.columns + left) * l.channels + channel);
  UNROLLED for (uint across = 0; across < SPAN_COLUMNS; across++) {
#ifdef PATCH_ROW
    if (!is_checked) {
      span->pixels[across] = first.patch[down * PATCH_ROW + across * FIXED_CHANNELS + channel];
      continue;
    }
#endif
    const bool is_inside = !is_checked || (row < l.rows) & (left + across < l.columns);
    span->pixels[across] = load_pixel(from + (size_t)across * l.channels, is_inside);
  }
}

/* Adds that row to one row of the block, with the weights of every `step`th term from `term`. */
static INLINED void add_row(register_block *block, uint row, const span_row *span, layer l,
                            image_or_buffer w, size_t filter, size_t term, size_t step) {
  UNROLLED for (uint tap = 0; tap < SIDE; tap++) {
    UNROLLED for (uint part = 0; part < VECTORS; part++) {
      const filter_vector weights =
          load_weights(w, term + tap * step, filter + part * WIDTH, l.filters);
      UNROLLED for (uint column = 0; column < BLOCK_COLUMNS; column++) {
        block->sums[row][column][part] += span->pixels[column * STRIDE + tap] * weights;
      }
    }
  }
}

static INLINED void store_block(const register_block *block, layer l, corner first,
                                bool is_checked) {
  UNROLLED for (uint row = 0; row < BLOCK_ROWS; row++) {
    global storage *to =
        l.y + (((first.row + row) * l.out_columns + first.column) * l.filters + first.filter);
    UNROLLED for (uint column = 0; column < BLOCK_COLUMNS; column++) {
      if (is_checked && (first.row + row >= l.out_rows) | (first.column + column >= l.out_columns))
        continue;
      UNROLLED for (uint part = 0; part < VECTORS; part++) {
        STORE_VECTOR(max(TO_REAL(WIDTH, block->sums[row][column][part]), (real)0), to,
                     (size_t)column * l.filters + part * WIDTH);
      }
    }
  }
}

/* Without `is_checked`, the block must lie within y, and its windows within x. */
static INLINED void compute_block(layer l, image_or_buffer w, corner first, bool is_checked) {
  const index_t summed = DEPTHWISE ? 1 : l.channels;
  register_block block;
  UNROLLED for (uint at = 0; at < BLOCK_ROWS * BLOCK_COLUMNS * VECTORS; at++) {
    block.sums[at / VECTORS / BLOCK_COLUMNS][at / VECTORS % BLOCK_COLUMNS][at % VECTORS] =
        LOAD_VECTOR(l.bias + first.filter, at % VECTORS * WIDTH);
  }
  for (index_t channel = 0; channel < summed; channel++) {
    OVER_ROWS for (uint down = 0; down < SPAN_ROWS; down++) {
      span_row span;
      load_row(&span, l, first, down, DEPTHWISE ? first.filter : channel, is_checked);
      UNROLLED for (uint row = 0; row < BLOCK_ROWS; row++) {
        const uint in_window = down - row * STRIDE;
        if (in_window < SIDE)
          add_row(&block, row, &span, l, w, first.filter,
                  (size_t)in_window * SIDE * summed + channel, summed);
      }
    }
  }
  store_block(&block, l, first, is_checked);
}

#ifdef CPU_PATH
/* Prefetches a share of the next block along the row: all of it, once called for every block of
   filters. The hardware does not follow accesses that jump from pixel to pixel. The rows of x that
   the blocks above have read are in the cache already, and a dense layer reads few bytes of x. */
static INLINED void prefetch_next_block(layer l, corner first) {
  const uint line = 64 / sizeof(storage);
  const size_t done =
      (size_t)(first.column + BLOCK_COLUMNS) * l.filters + first.filter * BLOCK_COLUMNS;
  UNROLLED for (uint down = SIDE > STRIDE ? SIDE - STRIDE : 0; DEPTHWISE && down < SPAN_ROWS;
                down++) {
    global const storage *row =
        l.x + ((size_t)(window_start(first.row) + down) * l.columns + SIDE / 2) * l.channels;
    UNROLLED for (uint at = 0; at < BLOCK_FILTERS * BLOCK_COLUMNS * STRIDE; at += line) {
      ASK_FOR_LINE((size_t)(row + done * STRIDE + at), 3);
    }
  }
#ifndef BYPASS_CACHE
  UNROLLED for (uint down = 0; down < BLOCK_ROWS; down++) {
    global const storage *row = l.y + (size_t)(first.row + down) * l.out_columns * l.filters;
    UNROLLED for (uint at = 0; at < BLOCK_FILTERS * BLOCK_COLUMNS; at += line) {
      ASK_FOR_LINE((size_t)(row + done + at), 3);
    }
  }
#endif
}

#ifdef PATCH_ROW
static INLINED void fill_patch(real *patch, layer l, index_t top, index_t left) {
  UNROLLED for (uint down = 0; down < SPAN_ROWS; down++) {
    global const storage *from =
        l.x + ((size_t)(window_start(top) + down) * l.columns + window_start(left)) * l.channels;
    UNROLLED for (uint next = 0; next < PATCH_ROW; next += 8) {
      const uint at = next + 8 <= PATCH_ROW ? next : PATCH_ROW - 8;
      vstore8(LOAD(8, from, at), 0, patch + down * PATCH_ROW + at);
    }
  }
}
#endif

/* A last block that would stick out of the filters is shifted back, and repeats some. */
static INLINED void compute_all_filters(layer l, image_or_buffer w, index_t top, index_t left,
                                        bool is_checked) {
  corner first = {top, left};
#ifdef PATCH_ROW
  real patch[SPAN_ROWS * PATCH_ROW];
  if (!is_checked)
    fill_patch(patch, l, top, left);
  first.patch = patch;
#endif
  ROLLED for (index_t filter = 0; filter < l.filters; filter += BLOCK_FILTERS) {
    first.filter = min(filter, l.filters - BLOCK_FILTERS);
    prefetch_next_block(l, first);
    compute_block(l, w, first, is_checked);
  }
}

static INLINED bool spans_inside(index_t in_y, uint span, index_t length) {
  return window_start(in_y) < length && window_start(in_y) + span <= length;
}

static INLINED void compute_row_of_blocks(layer l, image_or_buffer w, index_t top) {
  for (index_t left = 0; left < l.out_columns; left += BLOCK_COLUMNS) {
    if (spans_inside(top, SPAN_ROWS, l.rows) && spans_inside(left, SPAN_COLUMNS, l.columns))
      compute_all_filters(l, w, top, left, false);
    else
      compute_all_filters(l, w, top, left, true);
  }
}
#endif

static INLINED index_t divide_up(index_t count, index_t step) {
  return (count + step - 1) / step;
}

kernel void conv_layer_windows(global const storage *restrict x, image_or_buffer UNALIASED w,
                               global const storage *restrict bias, global storage *restrict y,
                               index_t batch, index_t rows, index_t columns, index_t channels,
                               index_t filters) {
#ifdef FIXED_CHANNELS
  channels = FIXED_CHANNELS;
  filters = FIXED_FILTERS;
#endif
#ifdef FIXED_ROWS
  rows = FIXED_ROWS;
  columns = FIXED_COLUMNS;
#endif
  const index_t out_rows = divide_up(rows, STRIDE), out_columns = divide_up(columns, STRIDE);
  const index_t item = get_global_id(0), down = divide_up(out_rows, BLOCK_ROWS);
#ifdef CPU_PATH
  const index_t row_of_blocks = item;
#else
  const index_t deep = filters / BLOCK_FILTERS, across = divide_up(out_columns, BLOCK_COLUMNS);
  const index_t row_of_blocks = item / deep / across;
#endif
  const index_t nth = row_of_blocks / down, top = row_of_blocks % down * BLOCK_ROWS;
  if (nth >= batch)
    return;
  const layer l = {x + nth * rows * columns * channels,
                   bias,
                   y + nth * out_rows * out_columns * filters,
                   rows,
                   columns,
                   out_rows,
                   out_columns,
                   channels,
                   filters};
#ifdef CPU_PATH
  compute_row_of_blocks(l, w, top);
#else
  const corner first = {top, item / deep % across * BLOCK_COLUMNS, item % deep * BLOCK_FILTERS};
  compute_block(l, w, first, true);
#endif
}
