/* Copies qgemm's integers into an image, once, with a work-item for each pixel. A pixel holds one
   word of qgemm_packed.cl for each of four neighbouring columns, and the rows run along K. The
   scales stay in the packed buffer. qgemm_format.cl has -D BITS. */
#include "language/qgemm_packed.cl"

kernel void qgemm_image(global const uchar *q, write_only image2d_t image, index_t n,
                        index_t blocks) {
  const index_t first = get_global_id(0) * 4, row = get_global_id(1);
  if (first >= n || row >= blocks * WORDS)
    return;
  uint words[4];
  UNROLLED for (uint lane = 0; lane < 4; lane++) {
    words[lane] = packed_word(q, min(first + lane, n - 1) * blocks + row / WORDS, row % WORDS);
  }
  write_imageui(image, (int2)(first / 4, row), (uint4)(words[0], words[1], words[2], words[3]));
}
