/* An NV12 frame to resized RGB, for CPUs. preprocess_formula.cl defines it.

   A work-item takes BAND rows by STRIP columns of the output: dimension 0 counts strips, and
   dimension 1 bands. It converts a source row and resizes it across, WIDTH pixels at a time, into a
   line of RGB. An output row blends two lines. The last two are kept, since the next output row
   often needs them too.

       source rows   --convert, resize across-->   even line  \  blend
                                                   odd line   /  ----->  output row

   Both neighbours of an output pixel lie within one window of four source pixels that starts at an
   even column. So a lane loads one word of luma and one of chroma, and shifts its bytes out:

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
#define WINDOW 4

typedef REAL(WIDTH) realn;
typedef WIDE(int, WIDTH) intn;

/* A value for each column of a strip, which can be read a vector at a time. */
typedef union {
  int each[STRIP];
  intn vectors[UNROLL];
} column_integers;

typedef struct {
  uint vectors; /* that hold pixels of the image */
  int windows[STRIP];
  column_integers first_shifts, second_shifts; /* of each neighbour's luma, in bits */
  union {
    real each[STRIP];
    realn vectors[UNROLL];
  } weights;
} strip_layout;

typedef struct {
  uint source_row;
  union {
    real each[3 * STRIP];
    realn vectors[3 * UNROLL];
  } rgb;
} line;

INLINED void lay_out(strip_layout *strip, uint left, uint count) {
  strip->vectors = (count + WIDTH - 1) / WIDTH;
  for (uint at = 0; at < strip->vectors * WIDTH; at++) {
    const neighbours columns =
        neighbours_of(min(left + at, COLUMNS - 1u), (scaling){SOURCE_COLUMNS, COLUMNS});
    const uint window = min(columns.first & ~1u, (uint)SOURCE_COLUMNS - WINDOW);
    strip->windows[at] = window;
    strip->first_shifts.each[at] = 8 * (columns.first - window);
    strip->second_shifts.each[at] = 8 * (columns.second - window);
    strip->weights.each[at] = columns.weight;
  }
}

/* The word at each of WIDTH windows of a row. */
INLINED intn gather_words(global const uchar *row, const int *windows) {
  real words[WIDTH];
  UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
    words[lane] = as_float(vload2(0, (global const ushort *)(row + windows[lane])));
  }
  return WIDE(as_int, WIDTH)(GATHER(WIDTH, words, 0, 1));
}

INLINED realn low_bytes(intn words) {
  return WIDE(convert_float, WIDTH)(words & 255);
}

typedef struct {
  realn red, green, blue;
} colours;

INLINED colours colours_of(intn luma_words, intn chroma_words, intn shifts) {
  const intn pairs = chroma_words >> (shifts & 16);
  const realn luma = low_bytes(luma_words >> shifts);
  const realn u = low_bytes(pairs), v = low_bytes(pairs >> 8);
  return (colours){RED(luma, v), GREEN(luma, u, v), BLUE(luma, u)};
}

INLINED void interleave(colours pixels, realn *rgb) {
  real planes[3 * WIDTH], mixed[3 * WIDTH];
  SPREAD(WIDTH, pixels.red, planes, 0);
  SPREAD(WIDTH, pixels.green, planes, WIDTH);
  SPREAD(WIDTH, pixels.blue, planes, 2 * WIDTH);
  UNROLLED for (int at = 0; at < 3 * WIDTH; at++) {
    mixed[at] = planes[at % 3 * WIDTH + at / 3];
  }
  UNROLLED for (int vector = 0; vector < 3; vector++) {
    rgb[vector] = GATHER(WIDTH, mixed, vector * WIDTH, 1);
  }
}

/* Makes `target` hold a source row, unless it does already. */
INLINED void fill_line(line *target, frame image, const strip_layout *strip, uint row) {
  if (target->source_row == row)
    return;
  target->source_row = row;
  global const uchar *luma = image.luma + row * SOURCE_COLUMNS;
  global const uchar *chroma = image.chroma + row / 2 * SOURCE_COLUMNS;
  ROLLED for (size_t at = 0; at < strip->vectors; at++) {
    const intn luma_words = gather_words(luma, strip->windows + at * WIDTH);
    const intn chroma_words = gather_words(chroma, strip->windows + at * WIDTH);
    colours pixels = colours_of(luma_words, chroma_words, strip->first_shifts.vectors[at]);
    if (blends(image.across)) {
      const colours right = colours_of(luma_words, chroma_words, strip->second_shifts.vectors[at]);
      const realn weights = strip->weights.vectors[at];
      pixels.red = BLEND(pixels.red, right.red, weights);
      pixels.green = BLEND(pixels.green, right.green, weights);
      pixels.blue = BLEND(pixels.blue, right.blue, weights);
    }
    interleave(pixels, target->rgb.vectors + 3 * at);
  }
}

INLINED realn vector_at(const real *values) {
  return BY_WIDTH(WIDTH, *values, JOIN(vload, WIDTH)(0, values));
}

/* Stores `count` blended values from y[start], as aligned vectors between a head and a tail. */
INLINED void store_blend(const real *upper, const real *lower, real weight, global storage *y,
                         index_t start, uint count) {
  const size_t head = min((uint)(-start % WIDTH), count);
  size_t at = 0;
  y += start;
  ROLLED for (; at < head; at++) {
    STORE(1, BLEND(upper[at], lower[at], weight), y, at);
  }
  _Pragma("unroll 4") for (; at + WIDTH <= count; at += WIDTH) {
    STORE_OUTPUT(WIDTH, BLEND(vector_at(upper + at), vector_at(lower + at), weight), y, at);
  }
  ROLLED for (; at < count; at++) {
    STORE(1, BLEND(upper[at], lower[at], weight), y, at);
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
    store_blend(upper->rgb.each, lower->rgb.each, rows.weight, y,
                3 * ((index_t)row * COLUMNS + left), 3 * count);
  }
}
