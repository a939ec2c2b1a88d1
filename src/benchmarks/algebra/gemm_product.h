/* gemm's tuned kernels, for any benchmark whose work is a matrix product. */
#ifndef BENCHMARKS_ALGEBRA_GEMM_PRODUCT_H
#define BENCHMARKS_ALGEBRA_GEMM_PRODUCT_H

#include "benchmarks/algebra/gemm_launch.h"
#include "benchmarks/common/shapes.h"

/* The knobs that gemm_record_product reads. */
/* clang-format off */
#define GEMM_PRODUCT_KNOBS \
  CLS_PATH_KNOB, \
  SHAPE_KNOBS, \
  {"staged", "1 passes a GPU's operands through local memory", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}, \
  {"tile_m", "Most rows of the product for a group", CLS_INTEGER, NULL, 8, 512, CLS_ANY, NULL}, \
  {"tile_n", "Most columns of the product for a group", CLS_INTEGER, NULL, 8, 512, CLS_ANY, NULL}, \
  {"tile_k", "Terms that are loaded at a time", CLS_INTEGER, NULL, 4, 512, CLS_POWER_OF_TWO, NULL}, \
  {"rows", "Rows of sums in a work-item's registers", CLS_INTEGER, NULL, 1, 16, CLS_ANY, NULL}, \
  {"columns", "Columns of sums in a work-item's registers; on a CPU, counted in vectors", CLS_INTEGER, NULL, 1, 16, CLS_ANY, NULL}, \
  WIDTH_KNOB, \
  {"teams", "Parts of a GPU's group that share each sum", CLS_INTEGER, NULL, 1, 1024, CLS_POWER_OF_TWO, NULL}, \
  {"thin", "1 uses the kernels for at most 8 rows or columns", CLS_INTEGER, NULL, 0, 1, CLS_ANY, NULL}, \
  {"splits", "Groups that share each sum", CLS_INTEGER, NULL, 1, GEMM_MOST_SPLITS, CLS_ANY, NULL}
/* clang-format on */

/* On a GPU, the shape for a product with many rows and columns. */
gpu_shape gemm_product_shape(cls_job *job);

/* Records the product with the kernels that suit the device. Their program is then the current one,
   so the caller can go on to define what its hooks need. */
void gemm_record_product(cls_job *job, const gemm_product *product);

#endif
