/* The plain data that plugins share with the runner. Plugins include <clsuite.h>, not this. */
#ifndef CLSUITE_TYPES_H
#define CLSUITE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define CLS_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Element types. The first seven are the precisions that a benchmark can offer. */
typedef enum {
  CLS_FP16 = 1,
  CLS_FP32,
  CLS_FP64,
  CLS_INT8,
  CLS_INT16,
  CLS_INT32,
  CLS_INT64,
  CLS_UINT8,
  CLS_UINT16,
  CLS_UINT32,
  CLS_UINT64
} cls_type;

#define CLS_BIT(type) (1U << (type))
#define CLS_FLOATS (CLS_BIT(CLS_FP16) | CLS_BIT(CLS_FP32) | CLS_BIT(CLS_FP64))

static inline bool cls_is_float(cls_type type) {
  return type <= CLS_FP64;
}

static inline size_t cls_type_bytes(cls_type type) {
  static const unsigned char bytes[] = {0, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8};
  return bytes[type];
}

/* The type in which kernels compute and sum: fp16 is a storage format. */
static inline cls_type cls_arithmetic_type(cls_type type) {
  return type == CLS_FP16 ? CLS_FP32 : type;
}

/* Unit roundoff: the largest relative error of one rounding. Integers have none. */
static inline double cls_roundoff(cls_type type) {
  return type == CLS_FP16 ? 0x1p-11 : type == CLS_FP32 ? 0x1p-24 : type == CLS_FP64 ? 0x1p-53 : 0;
}

/* An image's extents are, in this order: {w}; {w}; {h, w}; {layers, h, w}; {depth, h, w}. */
typedef enum {
  CLS_IMAGE_1D = 1,
  CLS_IMAGE_1D_BUFFER,
  CLS_IMAGE_2D,
  CLS_IMAGE_2D_ARRAY,
  CLS_IMAGE_3D
} cls_image_kind;

typedef enum { CLS_RGBA, CLS_BGRA, CLS_RG, CLS_R } cls_channels;

typedef struct {
  cls_image_kind kind;
  cls_channels channels;
  /* For integers of 8 or 16 bits: kernels see 0 to 1, or -1 to 1. The host sees the integers. */
  bool is_normalized;
} cls_image;

/* What a sampler gives for coordinates outside the image. */
typedef enum {
  CLS_EDGE_NONE,
  CLS_EDGE_CLAMP_TO_EDGE,
  CLS_EDGE_CLAMP,
  CLS_EDGE_REPEAT, /* this and the next need normalized coordinates */
  CLS_EDGE_MIRRORED_REPEAT
} cls_edge;

/* A sampler is a cls_edge, with any of these added. */
enum { CLS_SAMPLER_NORMALIZED = 8, CLS_SAMPLER_LINEAR = 16 };

typedef enum {
  CLS_WORD,    /* one of `words`, and no number */
  CLS_INTEGER, /* a whole number; K, M and G multiply by powers of 1024 */
  CLS_REAL,
  CLS_SECONDS,  /* 250ms, 2s, 1min */
  CLS_FRACTION, /* 1% or 0.01 */
  CLS_FREQUENCY /* 30, 30fps or 30Hz */
} cls_key_kind;

typedef enum {
  CLS_ANY,
  CLS_ODD,
  CLS_POWER_OF_TWO,
  /* For a CLS_WORD parameter: results name it only where it is not the default. A benchmark can so
     gain a parameter, and its cases still match the rows that were stored before. */
  CLS_OMIT_DEFAULT
} cls_key_rule;

/* One key of a suite: a parameter, a knob or a setting. It drives parsing, help and the schema.
   Tables of keys end with an empty item. */
typedef struct {
  const char *name;
  const char *help;
  cls_key_kind kind;
  const char *fallback;     /* the default, as a suite would write it; knobs have none */
  double minimum, maximum;  /* inclusive, for numbers */
  cls_key_rule rule;        /* a power of two may also be 0, where `minimum` allows */
  const char *const *words; /* ends with NULL; a number's key may offer words too, such as auto */
} cls_key;

#define CLS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
  double number;    /* for a word, its position among the key's words */
  const char *word; /* one of the key's words, or NULL for a number */
} cls_value;

/* What a kernel's shape may depend on. Never choose by a device's name. */
typedef struct {
  bool is_cpu;
  bool has_fp64, has_int64, has_images;
  bool has_dedicated_local; /* false where local memory is ordinary memory: CPUs, Mali */
  unsigned version;         /* 120 for OpenCL 1.2 */
  unsigned compute_units;
  unsigned vector_width;   /* floats in a native vector */
  unsigned sub_group_size; /* the warp or wavefront where the device tells, else 1 */
  uint64_t max_group_size;
  uint64_t local_bytes, global_bytes, max_buffer_bytes;
  uint64_t cache_bytes; /* as reported: GPUs understate it */
  uint64_t max_image_width, max_image_height;
  char extensions[8192];
  uint64_t max_group_extents[3]; /* a group's most work-items along each dimension */
  bool rounds_toward_zero;       /* in fp32, and in storing halves; fp64 always rounds to nearest */
  bool flushes_half_subnormals;  /* halves below 2^-14 may be read and stored as zero */
  unsigned native_fma;           /* CLS_BIT of each type whose fma is not emulated in software */
  bool halves_round_toward_zero; /* in arithmetic on halves */
} cls_device;

#endif
