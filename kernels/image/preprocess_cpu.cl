/* An NV12 frame to resized RGB, for CPUs. preprocess_formula.cl defines it.

   A work-item takes BAND rows by STRIP columns of the output: dimension 0 counts strips, and
   dimension 1 bands. It converts a source row and resizes it across, WIDTH pixels at a time, into a
   line with a plane for each channel. An output row blends two lines. The last few are kept, since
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

/* A value for each column of a strip, which can be taken singly or a vector at a time. The spare
   vector keeps these arrays from lying a power of two apart, in the same sets of the cache. */
typedef union {
  int each[STRIP];
  intn vectors[UNROLL + 1];
} strip_integers;

typedef union {
  real each[STRIP];
  realn vectors[UNROLL + 1];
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
} line;

/* Two source rows share their chroma, so they are converted together if most rows are needed. */
#define TOGETHER (2 * SOURCE_ROWS <= 5 * ROWS ? 2 : 1)

typedef struct {
  line lines[TOGETHER];
  uint first_row;
} line_set;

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

/* Returns the line of a source row, and makes it first unless one of the two sets holds it. Memory
   is nearly idle during that, so it also prefetches the output rows that come next. */
INLINED const line *line_of(line_set *sets, frame image, const strip_layout *strip, uint row,
                            global const storage *output) {
  enum { ROWS_AHEAD = 2 * ((SOURCE_ROWS + ROWS - 1) / ROWS) };
  line_set *set = sets + row / TOGETHER % 2;
  const uint first_row = row - row % TOGETHER;
  if (set->first_row == first_row)
    return set->lines + row % TOGETHER;
  set->first_row = first_row;
  global const uchar *luma = image.luma + first_row * SOURCE_COLUMNS;
  global const uchar *chroma = image.chroma + first_row / 2 * SOURCE_COLUMNS;
  ROLLED for (size_t at = 0; at < strip->vectors; at++) {
    const int *starts = strip->starts + at * (WIDTH / SHARING);
    READ_NEXT_TILE((size_t)chroma + starts[0] + ROWS_AHEAD / 2 * SOURCE_COLUMNS);
    const intn chroma_windows = load_windows(chroma, starts);
    colours pixels[TOGETHER];
    UNROLLED for (int each = 0; each < TOGETHER; each++) {
      READ_NEXT_TILE((size_t)luma + starts[0] + (ROWS_AHEAD + each) * SOURCE_COLUMNS);
#ifndef BYPASS_CACHE
      UNROLLED for (int value = 0; value < 3 * WIDTH; value += 64 / sizeof(storage)) {
        READ_NEXT_TILE(output + 3 * (each * COLUMNS + at * WIDTH) + value);
      }
#endif
      const intn luma_windows = load_windows(luma + each * SOURCE_COLUMNS, starts);
      pixels[each] = colours_of(luma_windows, chroma_windows, &strip->first, at);
      if (blends(image.across))
        pixels[each] =
            blend(pixels[each], colours_of(luma_windows, chroma_windows, &strip->second, at),
                  strip->weights.vectors[at]);
    }
    UNROLLED for (int each = 0; each < TOGETHER; each++) {
      set->lines[each].red.vectors[at] = pixels[each].red;
      set->lines[each].green.vectors[at] = pixels[each].green;
      set->lines[each].blue.vectors[at] = pixels[each].blue;
    }
  }
  return set->lines + row % TOGETHER;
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
INLINED void store_interleaved(colours pixels, global storage *y, const bool is_aligned) {
  real planes[3 * WIDTH], placed[3 * WIDTH];
  SPREAD(WIDTH, pixels.red, planes, 0);
  SPREAD(WIDTH, pixels.green, planes, WIDTH);
  SPREAD(WIDTH, pixels.blue, planes, 2 * WIDTH);
  UNROLLED for (int at = 0; at < 3 * WIDTH; at++) {
    placed[at % 3 * WIDTH + at % WIDTH] = planes[at % 3 * WIDTH + at / 3];
  }
  realn red = GATHER(WIDTH, placed, 0, 1), green = GATHER(WIDTH, placed, WIDTH, 1);
  realn blue = GATHER(WIDTH, placed, 2 * WIDTH, 1);
#if SHARING > 1
  /* Otherwise LLVM merges the two steps into three times the shuffles. */
  __asm__("" : "+v"(red), "+v"(green), "+v"(blue));
#endif
  UNROLLED for (int first = 0; first < 3 * WIDTH; first += WIDTH) {
    const intn channel = (WIDE(convert_int, WIDTH)(LANE_NUMBERS(WIDTH)) + first) % 3;
    const realn chosen = channel == 0 ? red : channel == 1 ? green : blue;
    if (is_aligned)
      STORE_OUTPUT(WIDTH, chosen, y, first);
    else
      STORE(WIDTH, chosen, y, first);
  }
}

INLINED void store_vector(const line *upper, const line *lower, real weight, global storage *y,
                          size_t at, const bool is_aligned) {
  store_interleaved(blend(colours_at(upper, at), colours_at(lower, at), weight), y + 3 * at,
                    is_aligned);
}

/* Stores `count` pixels from pixel `start` of y, as aligned vectors. An unaligned one at either end
   overlaps them. */
INLINED void store_row(const line *upper, const line *lower, real weight, global storage *y,
                       uint start, uint count) {
  y += 3 * (index_t)start;
  if (count < WIDTH) {
    ROLLED for (size_t at = 0; at < count; at++) {
      STORE(1, BLEND(upper->red.each[at], lower->red.each[at], weight), y, 3 * at);
      STORE(1, BLEND(upper->green.each[at], lower->green.each[at], weight), y, 3 * at + 1);
      STORE(1, BLEND(upper->blue.each[at], lower->blue.each[at], weight), y, 3 * at + 2);
    }
    return;
  }
  size_t at = -start % WIDTH;
  if (at > 0)
    store_vector(upper, lower, weight, y, 0, false);
  ROLLED for (; at + WIDTH <= count; at += WIDTH) {
    store_vector(upper, lower, weight, y, at, true);
  }
  if (at < count)
    store_vector(upper, lower, weight, y, count - WIDTH, false);
}

kernel FIXED_GROUP(1, 1) void preprocess(global const uchar *restrict luma,
                                         global const uchar *restrict chroma,
                                         global storage *restrict y) {
  const frame image = {luma, chroma, {SOURCE_ROWS, ROWS}, {SOURCE_COLUMNS, COLUMNS}};
  const uint left = get_global_id(0) * STRIP, top = get_global_id(1) * BAND;
  const uint count = min(COLUMNS - left, (uint)STRIP);
  strip_layout strip;
  lay_out(&strip, left, count);
  line_set sets[2];
  sets[0].first_row = sets[1].first_row = SOURCE_ROWS;
  ROLLED for (uint row = top; row < min(top + BAND, (uint)ROWS); row++) {
    const neighbours rows = neighbours_of(row, image.down);
    global const storage *output = y + 3 * (index_t)(row * COLUMNS + left);
    const line *upper = line_of(sets, image, &strip, rows.first, output);
    const line *lower = line_of(sets, image, &strip, rows.second, output);
    store_row(upper, lower, rows.weight, y, row * COLUMNS + left, count);
  }
}
