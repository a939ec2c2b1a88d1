/* The colour conversion and the resizing of preprocess, for all its kernels.

   A frame is NV12: a byte of luma for each pixel, and a byte each of U and V for each block of
   2 x 2. An output pixel blends the colours of the four source pixels around its centre. */
#include "common/types.cl"

/* One channel each, from 0 to 1, for scalars and vectors alike. The arguments are the bytes' values
   as floats. The last term takes away luma's black level of 16, and chroma's zero of 128. */
#define LUMA_GAIN (1.164f / 255)
#define SATURATED(value) clamp(value, 0.0f, 1.0f)
#define RED(luma, v) SATURATED((luma)*LUMA_GAIN + ((v) * (1.596f / 255) - 0.874164706f))
#define GREEN(luma, u, v)                                                                          \
  SATURATED((luma)*LUMA_GAIN + ((u) * (-0.392f / 255) + ((v) * (-0.813f / 255) + 0.531827451f)))
#define BLUE(luma, u) SATURATED((luma)*LUMA_GAIN + ((u) * (2.017f / 255) - 1.085490196f))

/* The resizing of rows, or of columns: how many there are before and after, up to 2^15. */
typedef struct {
  uint from, to;
} scaling;

/* Whether output centres fall between the source's. At an odd whole ratio they fall on them. */
INLINED bool blends(scaling axis) {
  return axis.from % (2 * axis.to) != axis.to;
}

/* The source pixels on either side of an output pixel's centre, and the second one's share. */
typedef struct {
  uint first, second;
  float weight;
} neighbours;

/* The centre is at (at + 1/2) from / to - 1/2. That fraction is split in integers, since a float
   would lose the weight's low bits to the position. The neighbours are always adjacent, even past
   the edges, so that a GPU reaches both from one address. */
INLINED neighbours neighbours_of(uint at, scaling axis) {
  if (!blends(axis)) {
    const uint ratio = axis.from / axis.to, centre = at * ratio + ratio / 2;
    return (neighbours){centre, centre, 0};
  }
  const uint denominator = 2 * axis.to, last = (axis.from - 1) * denominator;
  const uint numerator = min(max((2 * at + 1) * axis.from, axis.to) - axis.to, last);
  const uint first = min(numerator / denominator, axis.from - 2);
  return (neighbours){first, first + 1, (numerator - first * denominator) * (1.0f / denominator)};
}

/* OpenCL's mix has no stated accuracy. */
#define BLEND(first, second, weight) ((first) + ((second) - (first)) * (weight))

typedef struct {
  global const uchar *luma, *chroma;
  scaling down, across;
} frame;

/* `luma` points at the pixel's own. */
INLINED float3 source_pixel(frame image, global const uchar *luma, uint row, uint column) {
  const uint block = row / 2 * (image.across.from / 2) + column / 2;
  const uint pair = ((global const ushort *)image.chroma)[block];
  const float grey = *luma, u = pair & 255, v = pair >> 8;
  return (float3)(RED(grey, v), GREEN(grey, u, v), BLUE(grey, u));
}

INLINED float3 blend_across(frame image, global const uchar *luma, uint row, neighbours columns) {
  const float3 left = source_pixel(image, luma, row, columns.first);
  if (!blends(image.across))
    return left;
  return BLEND(left, source_pixel(image, luma + 1, row, columns.second), columns.weight);
}

INLINED float3 output_pixel(frame image, uint row, uint column) {
  const neighbours rows = neighbours_of(row, image.down);
  const neighbours columns = neighbours_of(column, image.across);
  global const uchar *luma = image.luma + (rows.first * image.across.from + columns.first);
  const float3 upper = blend_across(image, luma, rows.first, columns);
  if (!blends(image.down))
    return upper;
  return BLEND(upper, blend_across(image, luma + image.across.from, rows.second, columns),
               rows.weight);
}
