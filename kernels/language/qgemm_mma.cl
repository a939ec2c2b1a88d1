/* qgemm in fp16 on NVIDIA's matrix units. qgemm_team.cl has the arguments, the tiles and the teams,
   and gemm_mma.cl the instruction. Small integers are exact as halves, so are their products with
   x, and the units add those in fp32. A block's scale then multiplies its sum, as on other devices.

   A member is a row of warps, each of which takes one strip. The weights are the instruction's
   first operand, and 8 rows of x its second. Any order of the terms gives the same sum, so each
   lane simply loads 8 neighbouring terms of both, with no pass through local memory:

                                lane % 4 = 0   1       2        3
                                     terms 0-7   8-15   16-23   24-31 of the block
     weights: 4 columns from   4 x (lane / 4)
     x: row                        lane / 4
     sums: the same 4 columns, in rows 2 x (lane % 4) and the next

   -D name  Knob    Meaning, and legal values
   TILE_M   tile_m  Rows of a tile: a power of two up to 64
   UNROLL   unroll  Blocks that are loaded before the first is used */
#include "algebra/gemm_mma.cl"
#include "common/lanes.cl"
#include "language/qgemm_team.cl"

enum {
  WARPS_N = TILE_N / STRIP,
  OCTETS = (TILE_M + 7) / 8, /* of rows */
  LANE_WORDS = WORDS / 4     /* of each of its columns, in a block */
};

/* A lane's share of a record. */
typedef struct {
  uint words[LANE_WORDS][4]; /* [][column] */
  packed4 scales;
} lane_weights;

static INLINED lane_weights load_weights(global const uint *record, uint lane) {
  lane_weights loaded;
  UNROLLED for (uint word = 0; word < LANE_WORDS; word++) {
    const uint4 words =
        ((global const uint4 *)(record + (lane % 4 * LANE_WORDS + word) * STRIP))[lane / 4];
    SPREAD(4, words, loaded.words[word], 0);
  }
  loaded.scales = ((global const packed4 *)scales_of(record))[lane / 4];
  return loaded;
}

/* The nth of the lane's four pairs of integers in a column, as halves, by the method of INTEGERS.
   Two fields fit under a half's exponent, so only every other byte needs a shift. */
static INLINED uint integer_pair(const lane_weights *weights, uint column, uint nth) {
  const uint start = field_start(2 * nth % PER_WORD), both = 0x10001;
  const uint word = weights->words[2 * nth / PER_WORD][column] >> start / 8 * 8;
  const uint exponent = (15 + 10 - start % 8) << 10;
  uint pair;
  __asm__("{ lop3.b32 %0, %1, %2, %3, 0xea; sub.f16x2 %0, %0, %4; }" /* 0xea is a & b | c */
          : "=&r"(pair)
          : "r"(word), "r"((FIELD << start % 8) * both), "r"(exponent * both),
            "r"((exponent | BIAS << start % 8) * both));
  return pair;
}

/* [8 rows][2 columns][the instruction's order: 2 rows of one column, then of the other] */
typedef real lane_sums[OCTETS][2][4];

static INLINED void add_block(lane_sums sums, const lane_weights *weights,
                              const packed8 terms[OCTETS]) {
  real scales[4];
  const float4 unpacked = UNPACK(4, weights->scales);
  SPREAD(4, unpacked, scales, 0);
  UNROLLED for (uint column = 0; column < 4; column += 2) {
    fragment integers[2];
    UNROLLED for (uint step = 0; step < 2; step++) {
      integers[step] = (fragment)(integer_pair(weights, column, 2 * step),
                                  integer_pair(weights, column + 1, 2 * step),
                                  integer_pair(weights, column, 2 * step + 1),
                                  integer_pair(weights, column + 1, 2 * step + 1));
    }
    UNROLLED for (uint octet = 0; octet < OCTETS; octet++) {
      real block[4] = {0};
      mma(block, integers[0], terms[octet].lo);
      mma(block, integers[1], terms[octet].hi);
      UNROLLED for (uint each = 0; each < 4; each++) {
        sums[octet][column / 2][each] += scales[column + each / 2] * block[each];
      }
    }
  }
}

/* With `restrict`, the assembler would move the loads past finish_loading, each next to its use. */
kernel FIXED_GROUP(GROUP, 1) void qgemm_mma(global const storage *x, global const uint *packed,
                                            global storage *y, index_t m, index_t n, index_t k) {
  local real sums[TEAM_SUMS] __attribute__((aligned(16)));
  const corner tile = tile_corner(m);
  const uint lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  const uint member = warp / WARPS_N, left = warp % WARPS_N * STRIP;
  const index_t blocks = k / BLOCK;
  global const uint *strip = packed + strip_start(min(tile.column + left, n - 1), blocks);

  /* Past the edges, the last strip, row and block repeat, so that no branch delays a load. A
   * repeated block gets scales of zero. */
  lane_sums own = {{{0}}};
  for (index_t first = member; first < blocks; first += UNROLL * TEAM) {
    lane_weights weights[UNROLL];
    packed8 terms[UNROLL][OCTETS];
    UNROLLED for (uint turn = 0; turn < UNROLL; turn++) {
      const index_t block = min(first + turn * TEAM, blocks - 1);
      weights[turn] = load_weights(strip + block * RECORD, lane);
      weights[turn].scales &= -(uint)(first + turn * TEAM < blocks);
      UNROLLED for (uint octet = 0; octet < OCTETS; octet++) {
        const index_t row = min(tile.row + 8 * octet + lane / 4, m - 1);
        terms[turn][octet] =
            *(global const packed8 *)(x + (row * k + block * BLOCK + lane % 4 * 8));
      }
    }
    if (OCTETS == 1) /* more rows bring enough arithmetic to hide the loads */
      finish_loading();
    UNROLLED for (uint turn = 0; turn < UNROLL; turn++) {
      add_block(own, &weights[turn], terms[turn]);
    }
  }

  UNROLLED for (uint octet = 0; octet < OCTETS; octet++) {
    UNROLLED for (uint next = 0; next < 2; next++) {
      const uint row = 8 * octet + lane % 4 * 2 + next;
      if (row < TILE_M)
        ((local float4 *)(sums + sum_index(member, row, left)))[lane / 4] =
            (float4)(GATHER(2, own[octet][0], next, 2), GATHER(2, own[octet][1], next, 2));
    }
  }
  store_tile(sums, y, tile, m, n);
}
