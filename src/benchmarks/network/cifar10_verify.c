/* The network in doubles, layer by layer, for every image. */
#include "benchmarks/common/reference.h"
#include "benchmarks/network/cifar10.h"

typedef struct {
  double h1[FILTER * FILTER], h2[FILTER * FILTER];
  double w1[FEATURES * HIDDEN], w2[HIDDEN * CLASSES]; /* transposed: a row for each input */
  double gain; /* the usual size of a score, for features of norm 1 */
} network;

static double norm(const double *values, size_t count) {
  double squares = 0;
  for (size_t at = 0; at < count; at++)
    squares += values[at] * values[at];
  return sqrt(squares);
}

static void read_transposed(cls_job *job, const char *name, size_t rows, size_t columns,
                            double *transposed) {
  double line[HIDDEN];
  for (size_t row = 0; row < rows; row++) {
    cls_read(job, name, row * columns, columns, line);
    for (size_t column = 0; column < columns; column++)
      transposed[column * rows + row] = line[column];
  }
}

static const network *read_network(cls_job *job) {
  network *net = cls_allocate(job, 1, sizeof *net);
  cls_read(job, "h1", 0, CLS_LENGTH(net->h1), net->h1);
  cls_read(job, "h2", 0, CLS_LENGTH(net->h2), net->h2);
  read_transposed(job, "w1", HIDDEN, FEATURES, net->w1);
  read_transposed(job, "w2", CLASSES, HIDDEN, net->w2);
  net->gain = norm(net->w1, CLS_LENGTH(net->w1)) * norm(net->w2, CLS_LENGTH(net->w2)) /
              sqrt(FEATURES * HIDDEN * CLASSES);
  return net;
}

static void rectify(double *values, size_t count) {
  for (size_t at = 0; at < count; at++)
    values[at] = values[at] > 0 ? values[at] : 0;
}

static void normalise(double *values, size_t count) {
  for (size_t at = 0; at < count; at++)
    values[at] = lrn_response(values[at], values[at] * values[at]);
}

/* In place, with its relu. */
static void convolve(double *image, size_t side, const double *filter) {
  double padded[SIDE + 2][SIDE + 2] = {{0}};
  for (size_t row = 0; row < side; row++)
    memcpy(&padded[row + 1][1], image + row * side, side * sizeof *image);
  memset(image, 0, side * side * sizeof *image);
  for (size_t row = 0; row < side; row++)
    for (size_t p = 0; p < FILTER; p++)
      for (size_t column = 0; column < side; column++) {
        const double *near = &padded[row + p][column], *weights = filter + p * FILTER;
        image[row * side + column] +=
            near[0] * weights[0] + near[1] * weights[1] + near[2] * weights[2];
      }
  rectify(image, side * side);
}

static double larger(double a, double b) {
  return a > b ? a : b;
}

/* In place: a result never lies past the tile that it comes from. */
static void pool(double *image, size_t side) {
  for (size_t row = 0; row < side / 2; row++)
    for (size_t column = 0; column < side / 2; column++) {
      const double *tile = image + 2 * (row * side + column);
      image[row * side / 2 + column] =
          larger(larger(tile[0], tile[1]), larger(tile[side], tile[side + 1]));
    }
}

/* With its relu. */
static void apply_dense(const double *restrict inputs, size_t count, const double *restrict weights,
                        double *restrict outputs, size_t neurons) {
  memset(outputs, 0, neurons * sizeof *outputs);
  for (size_t at = 0; at < count; at++, weights += neurons)
    for (size_t neuron = 0; neuron < neurons; neuron++)
      outputs[neuron] += inputs[at] * weights[neuron];
  rectify(outputs, neurons);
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
static double infer(const network *net, double *image, double *y) {
  const size_t half = SIDE / 2;
  double hidden[HIDDEN];
  convolve(image, SIDE, net->h1);
  pool(image, SIDE);
  normalise(image, half * half);
  double uncancelled = norm(image, half * half) * norm(net->h2, CLS_LENGTH(net->h2)) / 2;
  convolve(image, half, net->h2);
  normalise(image, half * half);
  pool(image, half);
  apply_dense(image, FEATURES, net->w1, hidden, HIDDEN);
  apply_dense(hidden, HIDDEN, net->w2, y, CLASSES);
  softmax(y);
  return net->gain * larger(uncancelled, norm(image, FEATURES));
}

void cifar10_verify(cls_job *job) {
  const network *net = read_network(job);
  /* Either is about seven deviations: of sums over 384 terms, or, in fp16, of storing each layer's
     results as halves. */
  double roundings =
      job->precision == CLS_FP16 ? 8 * cls_roundoff(CLS_FP16) / cls_roundoff(CLS_FP32) : 64;
  double image[SIDE * SIDE], y[CLASSES], scales[CLASSES];
  for (uint64_t at = 0; at < job->size[0]; at++) {
    cls_read(job, "x", at * CLS_LENGTH(image), CLS_LENGTH(image), image);
    double score_size = infer(net, image, y); /* a score's error is its probability's, relatively */
    for (size_t label = 0; label < CLASSES; label++)
      scales[label] = y[label] * (1 + score_size);
    cls_expect(job, "y", at * CLASSES, CLASSES, y, .scale = scales, .roundings = roundings);
  }
}
