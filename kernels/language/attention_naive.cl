/* y = softmax(q k / sqrt(D)) v, in three launches that pass all scores through memory. A row is one
   head of one query. Work-item (i, j) takes position i, or element i, of row j.

   attention_rows.cl has the -D names. */
#include "language/attention_rows.cl"

kernel void attention_scores(global const storage *q, global const storage *k, global real *scores,
                             index_t queries, index_t positions, index_t heads) {
  const index_t position = get_global_id(0), row = get_global_id(1);
  if (row >= queries * heads || position >= positions_seen(row / heads, queries, positions))
    return;
  const index_t key = row % heads / SHARE * positions + position;
  real sum = 0;
  for (uint at = 0; at < D; at++)
    sum += LOAD(1, q, row * D + at) * LOAD(1, k, key * D + at);
  scores[row * positions + position] = sum * SCORE_FACTOR;
}

/* A work-item takes a whole row. It sums in runs, since one long chain would lose accuracy. */
kernel void attention_softmax(global real *scores, index_t queries, index_t positions,
                              index_t heads) {
  const index_t row = get_global_id(0), run = 256;
  if (row >= queries * heads)
    return;
  const index_t seen = positions_seen(row / heads, queries, positions);
  scores += row * positions;
  real peak = scores[0], total = 0;
  for (index_t at = 1; at < seen; at++)
    peak = max(peak, scores[at]);
  for (index_t first = 0; first < seen; first += run) {
    real sum = 0;
    for (index_t at = first; at < min(first + run, seen); at++)
      sum += scores[at] = exp(scores[at] - peak);
    total += sum;
  }
  for (index_t at = 0; at < seen; at++)
    scores[at] /= total;
}

kernel void attention_values(global const real *weights, global const storage *v, global storage *y,
                             index_t queries, index_t positions, index_t heads) {
  const index_t column = get_global_id(0), row = get_global_id(1);
  if (row >= queries * heads || column >= D)
    return;
  const index_t first = row % heads / SHARE * positions;
  real sum = 0;
  for (index_t at = 0; at < positions_seen(row / heads, queries, positions); at++)
    sum += weights[row * positions + at] * LOAD(1, v, (first + at) * D + column);
  STORE(1, sum, y, row * D + column);
}
