/* A plugin that uses an image, a sampler, a vector, a struct and a null pointer. It moves an image
   to the left, around the edge, and adds a number to it. */
#include <clsuite.h>

static const char source[] =
    "typedef struct { char tag; float added; } options;\n"
    "kernel void shift(read_only image2d_t x, sampler_t lookup, write_only image2d_t y, int2 by,\n"
    "                  options given, global float *none) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  float2 from = (convert_float2(at + by) + 0.5f) / convert_float2(get_image_dim(x));\n"
    "  write_imagef(y, at, read_imagef(x, lookup, from) + (none ? 0 : given.added));\n"
    "}\n";

enum { ROWS = 3, COLUMNS = 8, PIXELS = ROWS * COLUMNS, SHIFT = 2 };

static void plan(cls_job *job) {
  cls_image format = {CLS_IMAGE_2D, CLS_R, false};
  cls_declare_image(job, &format, .name = "x", .role = CLS_INPUT, .shape = {ROWS, COLUMNS});
  cls_declare_image(job, &format, .name = "y", .role = CLS_OUTPUT, .shape = {ROWS, COLUMNS});
  cls_count_work(job, .operations = PIXELS);
}

static void naive(cls_job *job) {
  int32_t by[2] = {SHIFT, 0};
  struct {
    char tag;
    float added;
  } options = {0, 5};
  cls_range range = {{COLUMNS, ROWS}, {0}};
  cls_program_text(job, "shift.cl", source);
  cls_launch(job, "shift", range, cls_arg_buffer("x"),
             cls_arg_sampler(CLS_EDGE_REPEAT | CLS_SAMPLER_NORMALIZED), cls_arg_buffer("y"),
             cls_arg_bytes(CLS_INT32, by, sizeof by), cls_arg_bytes(0, &options, sizeof options),
             cls_arg_null());
}

static void verify(cls_job *job) {
  double x[PIXELS], y[PIXELS];
  cls_read(job, "x", 0, PIXELS, x);
  for (size_t at = 0; at < PIXELS; at++)
    y[at] = x[at - at % COLUMNS + (at + SHIFT) % COLUMNS] + 5;
  cls_expect(job, "y", 0, PIXELS, y, .roundings = 2);
}

static const cls_benchmark shift = {
    .interface_version = CLS_INTERFACE_VERSION,
    .name = "shift",
    .summary = "Moves an image",
    .size_kind = CLS_SIZE_COUNT,
    .size_help = "unused",
    .default_size = "1",
    .precisions = CLS_BIT(CLS_FP32),
    .variants = (const cls_variant[]){{"naive", "One pixel for each work-item", naive}, {0}},
    .unit = CLS_UNIT_BYTES,
    .work_help = "each pixel of x and y once",
    .tolerance_help = "2 roundings; the scale is |y|",
    .plan = plan,
    .verify = verify,
};

const cls_plugin cls_plugin_entry = {CLS_INTERFACE_VERSION,
                                     (const cls_benchmark *const[]){&shift, NULL}, NULL};
