/* An operand that a kernel may read through an image, since some GPUs have a faster cache for
   those. A pixel holds four neighbouring elements of one row of a matrix: see matrix_to_image.cl.

   The image may take the buffer's place, as a parameter `image_or_buffer UNALIASED name`. Or it may
   follow the other parameters, with AND_IMAGE_PARAMETER. The kernel then hands `image` on to
   functions as an `operand_image`, which without an image is a placeholder.

   -D name      Meaning                    Values          Knob
   READS_IMAGE  The kernel gets the image  Defined or not  image */
#ifndef OPERAND_IMAGE_CL
#define OPERAND_IMAGE_CL

#include "common/math_type.cl"

#ifdef READS_IMAGE
#define operand_image read_only image2d_t
#define image_or_buffer operand_image
#define UNALIASED
#define AND_IMAGE_PARAMETER , operand_image image

constant sampler_t nearest_pixel =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* Four elements from `column`, a multiple of 4. Past the image, the pixels at its edge repeat. */
static INLINED MATH(4) read_four(operand_image image, index_t row, index_t column) {
  const int2 pixel = {column / 4, row};
#if defined(HALF_CHAIN) && defined(cl_khr_fp16) && !defined(__NV_CL_C_VERSION)
  return read_imageh(image, nearest_pixel, pixel);
#else
  return TO_MATH(4, read_imagef(image, nearest_pixel, pixel));
#endif
}
#else
#define operand_image int
#define image_or_buffer global const storage *
#define UNALIASED restrict
#define AND_IMAGE_PARAMETER
enum { image };
#endif

#endif
