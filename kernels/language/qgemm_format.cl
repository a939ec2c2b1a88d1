/* qgemm's weights as the problem gives them: GGUF's Q4_0 and Q8_0, with the scales kept apart.

   Each column of y has a row of q, made of *blocks* of 32 integers, and one fp16 scale a block:

     4 bits   byte j of a block holds integer j + 8 in its low half, and j + 16 likewise in its high
     8 bits   byte j is integer j, signed

   -D name  Meaning           Values  From
   BITS     Bits in a weight  4, 8    parameter bits */
#ifndef QGEMM_FORMAT_CL
#define QGEMM_FORMAT_CL

#include "common/types.cl"

enum { BLOCK = 32, BLOCK_BYTES = BLOCK * BITS / 8 };

/* `block` counts through all of q. */
int integer_at(global const uchar *q, index_t block, uint nth) {
  const uchar byte = q[block * BLOCK_BYTES + nth % BLOCK_BYTES];
  return BITS == 8 ? as_char(byte) : (nth < BLOCK / 2 ? byte & 15 : byte >> 4) - 8;
}

#endif
