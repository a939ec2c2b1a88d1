/* The network in doubles, layer by layer, for every image. */
#include "benchmarks/common/reference.h"
#include "benchmarks/network/cifar10.h"

/* The dense layers take this many images together, so that each weight is read once for them. */
enum { BATCH = 32 };

typedef struct {
  double h1[FILTER * FILTER], h2[FILTER * FILTER], w1[HIDDEN * FEATURES], w2[CLASSES * HIDDEN];
  double gain; /* the usual size of a score, for features of norm 1 */
} network;

/* The Euclidean norm. Four partial sums hide the latency of the additions. */
static double norm(const double *values, size_t count) {
  double squares[4] = {0};
  for (size_t at = 0; at < count / 4 * 4; at += 4)
    for (size_t lane = 0; lane < 4; lane++)
      squares[lane] += values[at + lane] * values[at + lane];
  for (size_t lane = 0; lane < count % 4; lane++)
    squares[lane] += values[count - 1 - lane] * values[count - 1 - lane];
  return sqrt(squares[0] + squares[1] + squares[2] + squares[3]);
}

static const network *read_network(cls_job *job) {
  network *net = cls_allocate(job, 1, sizeof *net);
  cls_read(job, "h1", 0, CLS_LENGTH(net->h1), net->h1);
  cls_read(job, "h2", 0, CLS_LENGTH(net->h2), net->h2);
  cls_read(job, "w1", 0, CLS_LENGTH(net->w1), net->w1);
  cls_read(job, "w2", 0, CLS_LENGTH(net->w2), net->w2);
  net->gain = norm(net->w1, CLS_LENGTH(net->w1)) * norm(net->w2, CLS_LENGTH(net->w2)) /
              sqrt(FEATURES * HIDDEN * CLASSES);
  return net;
}

static double larger(double a, double b) {
  return a > b ? a : b;
}

static void normalise(double *values, size_t count) {
  for (size_t at = 0; at < count; at++)
    values[at] = lrn_response(values[at], values[at] * values[at]);
}

/* A convolution and its relu, in place. */
static void convolve(double *restrict image, size_t side, const double *restrict filter) {
  double padded[SIDE + 2][SIDE + 2];
  memset(padded[0], 0, sizeof *padded);
  memset(padded[side + 1], 0, sizeof *padded);
  for (size_t row = 0; row < side; row++) {
    padded[row + 1][0] = padded[row + 1][side + 1] = 0;
    for (size_t column = 0; column < side; column++)
      padded[row + 1][column + 1] = image[row * side + column];
  }
  for (size_t row = 0; row < side; row++)
    for (size_t column = 0; column < side; column++) {
      double sum = 0;
#pragma GCC unroll 9
      for (size_t tap = 0; tap < FILTER * FILTER; tap++)
        sum += padded[row + tap / FILTER][column + tap % FILTER] * filter[tap];
      image[row * side + column] = larger(sum, 0);
    }
}

static void pool(const double *restrict image, size_t side, double *restrict pooled) {
  for (size_t row = 0; row < side / 2; row++)
    for (size_t column = 0; column < side / 2; column++) {
      const double *tile = image + 2 * (row * side + column);
      pooled[row * side / 2 + column] =
          larger(larger(tile[0], tile[1]), larger(tile[side], tile[side + 1]));
    }
}

/* A dense layer and its relu. It adds eight terms for each load and store of a sum. */
static void apply_dense(double (*restrict inputs)[BATCH], size_t count, const double *weights,
                        double (*restrict outputs)[BATCH], size_t neurons) {
  for (size_t neuron = 0; neuron < neurons; neuron++, weights += count) {
    double *sums = outputs[neuron];
    memset(sums, 0, sizeof *outputs);
    for (size_t at = 0; at < count; at += 8)
      for (size_t image = 0; image < BATCH; image++) {
        double sum = sums[image];
#pragma GCC unroll 8
        for (size_t term = 0; term < 8; term++)
          sum += inputs[at + term][image] * weights[at + term];
        sums[image] = sum;
      }
    for (size_t image = 0; image < BATCH; image++)
      sums[image] = larger(sums[image], 0);
  }
}

static void softmax(double *scores) {
  double top = 0, total = 0;
  for (size_t at = 0; at < CLASSES; at++)
    top = larger(top, scores[at]);
  for (size_t at = 0; at < CLASSES; at++)
    total += scores[at] = exp(scores[at] - top);
  for (size_t at = 0; at < CLASSES; at++)
    scores[at] /= total;
}

/* Returns the size that the scores would have without cancellation in the second convolution.
   Roundings of either sign add up as the terms do, so the scores' errors are a few roundoffs of
   that; the sum of magnitudes would be hundreds of times more, and pass anything in fp16. */
static double find_features(const network *net, double *image, double *features) {
  enum { HALF = SIDE / 2, PLANE = HALF * HALF };
  double plane[PLANE];
  convolve(image, SIDE, net->h1);
  pool(image, SIDE, plane);
  normalise(plane, PLANE);
  double uncancelled = norm(plane, PLANE) * norm(net->h2, CLS_LENGTH(net->h2)) / 2;
  convolve(plane, HALF, net->h2);
  normalise(plane, PLANE);
  pool(plane, HALF, features);
  return net->gain * larger(uncancelled, norm(features, FEATURES));
}

static void verify_batch(cls_job *job, const network *net, uint64_t first, size_t count) {
  /* Both bounds are about seven standard deviations of the error. That comes from sums of 384
     terms, or in fp16 from storing each layer's results as halves. */
  double roundings =
      job->precision == CLS_FP16 ? 8 * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32) : 64;
  _Alignas(32) double features[FEATURES][BATCH] = {{0}}, hidden[HIDDEN][BATCH],
                      scores[CLASSES][BATCH];
  double image[SIDE * SIDE], found[FEATURES], score_sizes[BATCH], y[CLASSES], scales[CLASSES];
  for (size_t at = 0; at < count; at++) {
    cls_read(job, "x", (first + at) * CLS_LENGTH(image), CLS_LENGTH(image), image);
    score_sizes[at] = find_features(net, image, found);
    for (size_t feature = 0; feature < FEATURES; feature++)
      features[feature][at] = found[feature];
  }
  apply_dense(features, FEATURES, net->w1, hidden, HIDDEN);
  apply_dense(hidden, HIDDEN, net->w2, scores, CLASSES);
  for (size_t at = 0; at < count; at++) {
    for (size_t label = 0; label < CLASSES; label++)
      y[label] = scores[label][at];
    softmax(y);
    /* A score's absolute error becomes its probability's relative error. */
    for (size_t label = 0; label < CLASSES; label++)
      scales[label] = y[label] * (1 + score_sizes[at]);
    cls_expect(job, "y", (first + at) * CLASSES, CLASSES, y, .scale = scales,
               .roundings = roundings);
  }
}

__attribute__((flatten)) static void verify_all(cls_job *job) {
  const network *net = read_network(job);
  for (uint64_t first = 0; first < job->size[0]; first += BATCH)
    verify_batch(job, net, first, (size_t)cls_min(BATCH, job->size[0] - first));
}

DEFINE_WITH_WIDE_VECTORS(cifar10_verify, (cls_job * job), verify_all, job)
