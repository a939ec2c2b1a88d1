/* Moves values between vectors and private arrays. Once loops are unrolled every position is a
   constant, so this costs nothing on a GPU, and a shuffle on a CPU. */
#ifndef LANES_CL
#define LANES_CL

#include "common/types.cl"

/* Copies the n lanes of v to array[first] and the elements after it. */
#define SPREAD(n, v, array, first) JOIN(SPREAD_, n)(v, array, first)
#define SPREAD_1(v, a, i) (a)[i] = (v)
#define SPREAD_2(v, a, i) SPREAD_1((v).lo, a, i), SPREAD_1((v).hi, a, (i) + 1)
#define SPREAD_4(v, a, i) SPREAD_2((v).lo, a, i), SPREAD_2((v).hi, a, (i) + 2)
#define SPREAD_8(v, a, i) SPREAD_4((v).lo, a, i), SPREAD_4((v).hi, a, (i) + 4)
#define SPREAD_16(v, a, i) SPREAD_8((v).lo, a, i), SPREAD_8((v).hi, a, (i) + 8)

/* The vector of array[first], array[first + step] and so on. */
#define GATHER(n, array, first, step) ((REAL(n))(JOIN(GATHER_, n)(array, first, step)))
#define GATHER_1(a, i, step) (a)[i]
#define GATHER_2(a, i, step) GATHER_1(a, i, step), GATHER_1(a, (i) + (step), step)
#define GATHER_4(a, i, step) GATHER_2(a, i, step), GATHER_2(a, (i) + 2 * (step), step)
#define GATHER_8(a, i, step) GATHER_4(a, i, step), GATHER_4(a, (i) + 4 * (step), step)
#define GATHER_16(a, i, step) GATHER_8(a, i, step), GATHER_8(a, (i) + 8 * (step), step)

/* The vector 0, 1, 2 and so on. */
constant real lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANE_NUMBERS(n) GATHER(n, lane_numbers, 0, 1)

#endif
