/* An NV12 frame to resized RGB, for CPUs. preprocess_formula.cl defines it.

   A work-item takes BAND rows by STRIP columns of the output: dimension 0 counts strips, and
   dimension 1 bands. It converts a source row and resizes it across, WIDTH pixels at a time, into a
   line with a plane for each channel. An output row blends two lines. The last two are kept, since
   the next output row often needs them too.

       source rows   --convert, resize across-->   even line  \  blend, interleave
                                                   odd line   /  ----------------->  output row

   Both neighbours of an output pixel lie within a window of source pixels that starts at an even
   column. So a lane loads one window of luma and one of chroma, and picks its bytes from those:

       luma    | Y0 Y1 Y2 Y3 |
       chroma  | U0 V0 U2 V2 |

   src/benchmarks/image/preprocess.c sets:

   -D name                      Meaning                     Values                        Knob
   SOURCE_ROWS, SOURCE_COLUMNS  The frame's size            Even, up to 2^15; 4 columns
                                                            or more
   ROWS, COLUMNS                The output's size           Up to 2^15
   WIDTH                        Pixels in a vector          1, 2, 4, 8, 16                width
   UNROLL                       Vectors along a strip       A power of two                unroll
   BAND                         Rows for each work-item     1 or more                     band
   BYPASS_CACHE                 Stores are non-temporal     Defined or not                bypass */
#include "common/lanes.cl"
#include "image/preprocess_formula.cl"

#define STRIP (UNROLL * WIDTH)

typedef REAL(WIDTH) realn;
typedef WIDE(int, WIDTH) intn;

#if defined(HAS_AVX512) && WIDTH == 16
#define SHUFFLE_BYTES __builtin_ia32_pshufb512
#elif defined(__AVX2__) && defined(__clang__) && WIDTH == 8
#define SHUFFLE_BYTES __builtin_ia32_pshufb256
#endif

/* Each branch has SHARING lanes load one WINDOW of bytes, and provides:

   load_windows(row, starts)  The windows of a vector's lanes
   selector(offset)           What picks the byte at that offset in a window
   pick(windows, selectors)   A byte for each lane */
#if defined(SHUFFLE_BYTES) && SOURCE_COLUMNS >= 16 && SOURCE_COLUMNS <= 4 * COLUMNS
/* x86 shuffles bytes within 16, which hold the neighbours of four lanes at ratios up to 4. */
#define WINDOW 16
#define SHARING 4
typedef char byte_vector __attribute__((vector_size(4 * WIDTH)));
typedef int4 unaligned_window __attribute__((aligned(2), may_alias));

INLINED int4 load_window(global const uchar *row, int start) {
  return *(global const unaligned_window *)(row + start);
}

INLINED intn load_windows(global const uchar *row, const int *starts) {
  const int8 low = (int8)(load_window(row, starts[0]), load_window(row, starts[1]));
#if WIDTH == 8
  return low;
#else
  return (intn)(low, load_window(row, starts[2]), load_window(row, starts[3]));
#endif
}

INLINED int selector(uint offset) {
  return offset | 0x80808000; /* the top bit of a byte asks for a zero */
}

INLINED intn pick(intn windows, intn selectors) {
  return __builtin_astype(SHUFFLE_BYTES(__builtin_astype(windows, byte_vector),
                                        __builtin_astype(selectors, byte_vector)),
                          intn);
}
#else
#define WINDOW 4
#define SHARING 1

INLINED intn load_windows(global const uchar *row, const int *starts) {
  real words[WIDTH];
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    words[lane] = as_float(vload2(0, (global const ushort *)(row + starts[lane])));
  }
  return WIDE(as_int, WIDTH)(GATHER(WIDTH, words, 0, 1));
}

INLINED int selector(uint offset) {
  return 8 * offset;
}

INLINED intn pick(intn windows, intn selectors) {
  return windows >> selectors & 255;
}
#endif

/* A value for each column of a strip, which can be taken singly or a vector at a time. */
typedef union {
  int each[STRIP];
  intn vectors[UNROLL];
} strip_integers;

typedef union {
  real each[STRIP];
  realn vectors[UNROLL];
} strip_reals;

typedef struct {
  strip_integers luma, u, v;
} selectors;

/* Where the strip's pixels come from, which is the same in every row. */
typedef struct {
  selectors first, second;
  strip_reals weights;
  int starts[STRIP / SHARING]; /* of the windows */
  uint vectors;                /* that hold pixels of the image */
} strip_layout;

typedef struct {
  strip_reals red, green, blue;
  uint source_row;
} line;

INLINED neighbours columns_of(uint column) {
  return neighbours_of(min(column, COLUMNS - 1u), (scaling){SOURCE_COLUMNS, COLUMNS});
}

INLINED uint window_start(uint column) {
  return min(columns_of(column).first & ~1u, (uint)SOURCE_COLUMNS - WINDOW);
}

INLINED void set_selectors(selectors *side, size_t at, uint offset) {
  side->luma.each[at] = selector(offset);
  side->u.each[at] = selector(offset & ~1u);
  side->v.each[at] = selector(offset | 1);
}

INLINED void lay_out(strip_layout *strip, uint left, uint count) {
  const uint vectors = strip->vectors = (count + WIDTH - 1) / WIDTH;
  for (uint at = 0; at < vectors * WIDTH / SHARING; at++)
    strip->starts[at] = window_start(left + at * SHARING);
  for (uint at = 0; at < vectors * WIDTH; at++) {
    const neighbours columns = columns_of(left + at);
    const uint start = window_start(left + at / SHARING * SHARING);
    set_selectors(&strip->first, at, columns.first - start);
    set_selectors(&strip->second, at, columns.second - start);
    strip->weights.each[at] = columns.weight;
  }
}

typedef struct {
  realn red, green, blue;
} colours;

INLINED colours colours_of(intn luma_windows, intn chroma_windows, const selectors *side,
                           size_t at) {
  const realn luma = WIDE(convert_float, WIDTH)(pick(luma_windows, side->luma.vectors[at]));
  const realn u = WIDE(convert_float, WIDTH)(pick(chroma_windows, side->u.vectors[at]));
  const realn v = WIDE(convert_float, WIDTH)(pick(chroma_windows, side->v.vectors[at]));
  return (colours){RED(luma, v), GREEN(luma, u, v), BLUE(luma, u)};
}

INLINED colours blend(colours first, colours second, realn weights) {
  return (colours){BLEND(first.red, second.red, weights), BLEND(first.green, second.green, weights),
                   BLEND(first.blue, second.blue, weights)};
}

/* Makes `target` hold a source row, unless it does already. */
INLINED void fill_line(line *target, frame image, const strip_layout *strip, uint row) {
  enum { ROWS_AHEAD = 2 * ((SOURCE_ROWS + ROWS - 1) / ROWS) };
  if (target->source_row == row)
    return;
  target->source_row = row;
  global const uchar *luma = image.luma + row * SOURCE_COLUMNS;
  global const uchar *chroma = image.chroma + row / 2 * SOURCE_COLUMNS;
  ROLLED for (size_t at = 0; at < strip->vectors; at++) {
    const int *starts = strip->starts + at * (WIDTH / SHARING);
    READ_NEXT_TILE((size_t)luma + starts[0] + ROWS_AHEAD * SOURCE_COLUMNS);
    READ_NEXT_TILE((size_t)chroma + starts[0] + ROWS_AHEAD / 2 * SOURCE_COLUMNS);
    const intn luma_windows = load_windows(luma, starts);
    const intn chroma_windows = load_windows(chroma, starts);
    colours pixels = colours_of(luma_windows, chroma_windows, &strip->first, at);
    if (blends(image.across))
      pixels = blend(pixels, colours_of(luma_windows, chroma_windows, &strip->second, at),
                     strip->weights.vectors[at]);
    target->red.vectors[at] = pixels.red;
    target->green.vectors[at] = pixels.green;
    target->blue.vectors[at] = pixels.blue;
  }
}

INLINED realn vector_at(const strip_reals *plane, size_t at) {
  return BY_WIDTH(WIDTH, plane->each[at], JOIN(vload, WIDTH)(0, plane->each + at));
}

INLINED colours colours_at(const line *source, size_t at) {
  return (colours){vector_at(&source->red, at), vector_at(&source->green, at),
                   vector_at(&source->blue, at)};
}

/* Value i of the interleaved pixels lands in lane i % WIDTH, and a channel's values all land in
   different lanes. So one shuffle of each plane puts them in place, and each vector is then a
   choice among the three. */
INLINED void store_interleaved(colours pixels, global storage *y) {
  real planes[3 * WIDTH], placed[3 * WIDTH];
  SPREAD(WIDTH, pixels.red, planes, 0);
  SPREAD(WIDTH, pixels.green, planes, WIDTH);
  SPREAD(WIDTH, pixels.blue, planes, 2 * WIDTH);
  UNROLLED for (int at = 0; at < 3 * WIDTH; at++) {
    placed[at % 3 * WIDTH + at % WIDTH] = planes[at % 3 * WIDTH + at / 3];
  }
  UNROLLED for (int channel = 0; channel < 3; channel++) {
    realn plane = GATHER(WIDTH, placed, channel * WIDTH, 1);
#if SHARING > 1
    __asm__("" : "+v"(plane)); /* or LLVM merges the two steps into three times the shuffles */
#endif
    SPREAD(WIDTH, plane, placed, channel * WIDTH);
  }
  UNROLLED for (int first = 0; first < 3 * WIDTH; first += WIDTH) {
    real chosen[WIDTH];
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
      chosen[lane] = placed[(first + lane) % 3 * WIDTH + lane];
    }
    STORE_OUTPUT(WIDTH, GATHER(WIDTH, chosen, 0, 1), y, first);
  }
}

INLINED void store_pixel(const line *upper, const line *lower, real weight, global storage *y,
                         size_t at) {
  STORE(1, BLEND(upper->red.each[at], lower->red.each[at], weight), y, 3 * at);
  STORE(1, BLEND(upper->green.each[at], lower->green.each[at], weight), y, 3 * at + 1);
  STORE(1, BLEND(upper->blue.each[at], lower->blue.each[at], weight), y, 3 * at + 2);
}

/* Stores `count` pixels from pixel `start` of y, as aligned vectors between a head and a tail. */
INLINED void store_row(const line *upper, const line *lower, real weight, global storage *y,
                       uint start, uint count) {
  const size_t head = min(-start % WIDTH, count);
  size_t at = 0;
  y += 3 * (index_t)start;
  ROLLED for (; at < head; at++) {
    store_pixel(upper, lower, weight, y, at);
  }
  ROLLED for (; at + WIDTH <= count; at += WIDTH) {
    store_interleaved(blend(colours_at(upper, at), colours_at(lower, at), weight), y + 3 * at);
  }
  ROLLED for (; at < count; at++) {
    store_pixel(upper, lower, weight, y, at);
  }
}

kernel FIXED_GROUP(1, 1) void preprocess(global const uchar *restrict luma,
                                         global const uchar *restrict chroma,
                                         global storage *restrict y) {
  const frame image = {luma, chroma, {SOURCE_ROWS, ROWS}, {SOURCE_COLUMNS, COLUMNS}};
  const uint left = get_global_id(0) * STRIP, top = get_global_id(1) * BAND;
  const uint count = min(COLUMNS - left, (uint)STRIP);
  strip_layout strip;
  lay_out(&strip, left, count);
  line lines[2];
  lines[0].source_row = lines[1].source_row = SOURCE_ROWS;
  ROLLED for (uint row = top; row < min(top + BAND, (uint)ROWS); row++) {
    const neighbours rows = neighbours_of(row, image.down);
    line *upper = lines + rows.first % 2, *lower = lines + rows.second % 2;
    fill_line(upper, image, &strip, rows.first);
    fill_line(lower, image, &strip, rows.second);
    store_row(upper, lower, rows.weight, y, row * COLUMNS + left, count);
  }
}
