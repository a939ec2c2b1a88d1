/* Translates an image's spec into OpenCL's terms, and asks the device what it can hold. */
#include "memory/image.h"

#include "base/heap.h"
#include "base/pixels.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  cl_mem_object_type type;
  cl_device_info limits[3]; /* of each extent */
} kinds[] = {
    [CLS_IMAGE_1D] = {CL_MEM_OBJECT_IMAGE1D, {CL_DEVICE_IMAGE2D_MAX_WIDTH}},
    [CLS_IMAGE_1D_BUFFER] = {CL_MEM_OBJECT_IMAGE1D_BUFFER, {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}},
    [CLS_IMAGE_2D] = {CL_MEM_OBJECT_IMAGE2D,
                      {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT}},
    [CLS_IMAGE_2D_ARRAY] = {CL_MEM_OBJECT_IMAGE2D_ARRAY,
                            {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                             CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
    [CLS_IMAGE_3D] = {
        CL_MEM_OBJECT_IMAGE3D,
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}}};

cl_image_format image_opencl_format(const image_spec *image) {
  static const cl_channel_order orders[] = {CL_RGBA, CL_BGRA, CL_RG, CL_R};
  /* Plain, and normalized. No device lists the 0 that 64-bit types get. */
  static const cl_channel_type types[CLS_UINT64 + 1][2] = {
      [CLS_FP16] = {CL_HALF_FLOAT},
      [CLS_FP32] = {CL_FLOAT},
      [CLS_INT8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
      [CLS_INT16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
      [CLS_INT32] = {CL_SIGNED_INT32},
      [CLS_UINT8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
      [CLS_UINT16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
      [CLS_UINT32] = {CL_UNSIGNED_INT32}};
  return (cl_image_format){orders[image->format.channels],
                           types[image->type][image->format.is_normalized]};
}

cl_image_desc image_opencl_description(const image_spec *image) {
  cls_image_kind kind = image->format.kind;
  return (cl_image_desc){.image_type = kinds[kind].type,
                         .image_width = (size_t)image->extents[0],
                         .image_height = kind >= CLS_IMAGE_2D ? (size_t)image->extents[1] : 0,
                         .image_depth = kind == CLS_IMAGE_3D ? (size_t)image->extents[2] : 0,
                         .image_array_size =
                             kind == CLS_IMAGE_2D_ARRAY ? (size_t)image->extents[2] : 0};
}

image_pitches image_packed_pitches(const image_spec *image) {
  size_t row = (size_t)image->extents[0] * channel_count(image->format.channels) *
               cls_type_bytes(image->type);
  return (image_pitches){row, row * (size_t)image->extents[1]};
}

static cl_mem_flags access_flags(const image_spec *image) {
  return image->is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
}

static bool has_format(const session *open, const image_spec *image) {
  cl_mem_object_type type = kinds[image->format.kind].type;
  cl_image_format wanted = image_opencl_format(image);
  cl_uint count = 0;
  /* Where the query fails, creating the image will tell. */
  if (cl.GetSupportedImageFormats(open->context, access_flags(image), type, 0, NULL, &count))
    return true;
  cl_image_format *formats = heap_allocate(count, sizeof *formats);
  bool is_listed = count && cl.GetSupportedImageFormats(open->context, access_flags(image), type,
                                                        count, formats, NULL);
  for (cl_uint at = 0; at < count; at++)
    is_listed |= memcmp(&formats[at], &wanted, sizeof wanted) == 0;
  free(formats);
  return is_listed;
}

static void check_extents(const session *open, const image_spec *image, text *lack) {
  cls_image_kind kind = image->format.kind;
  text largest = {0};
  bool fits = true;
  for (size_t axis = image_rank(kind); axis-- > 0;) {
    size_t limit = SIZE_MAX;
    cl.GetDeviceInfo(open->device->id, kinds[kind].limits[axis], sizeof limit, &limit, NULL);
    fits &= image->extents[axis] <= limit;
    text_format(&largest, "%zu%s", limit, axis ? "x" : "");
  }
  if (!fits)
    text_format(lack, "the largest image here is %s", text_string(&largest));
  text_free(&largest);
}

static bool has_all_kinds(const session *open) {
  return open->device->facts.version >= 120 && cl.CreateImage;
}

bool image_is_supported(const session *open, const image_spec *image, text *lack) {
  const cls_device *facts = &open->device->facts;
  cls_image_kind kind = image->format.kind;
  if (!facts->has_images) {
    text_add(lack, "the device has no images");
  } else if (kind != CLS_IMAGE_2D && !has_all_kinds(open)) {
    text_format(lack, "a %s image needs OpenCL 1.2", image_kind_names[kind - CLS_IMAGE_1D]);
  } else if (kind == CLS_IMAGE_3D && !image->is_read_only &&
             !strstr(facts->extensions, "cl_khr_3d_image_writes")) {
    text_add(lack, "writing a 3d image needs cl_khr_3d_image_writes");
  } else if (!has_format(open, image)) {
    text_add(lack, "the device lacks the image format ");
    image_add_format(lack, &image->format, image->type);
    text_add(lack, image->is_read_only ? "" : " for writing");
  } else {
    check_extents(open, image, lack);
  }
  return lack->length == 0;
}

cl_mem image_create(const session *open, const image_spec *image, cl_mem_flags flags, void *host,
                    cl_mem viewed, failure *error) {
  cl_image_format format = image_opencl_format(image);
  cl_image_desc shape = image_opencl_description(image);
  shape.buffer = viewed;
  flags |= access_flags(image);
  cl_int status = CL_INVALID_OPERATION;
  cl_mem object = NULL;
  if (has_all_kinds(open))
    object = cl.CreateImage(open->context, flags, &format, &shape, host, &status);
  else if (cl.CreateImage2D)
    object = cl.CreateImage2D(open->context, flags, &format, shape.image_width, shape.image_height,
                              0, host, &status);
  return opencl_ok(status, "clCreateImage", error) ? object : NULL;
}

static const size_t origin[3];

bool image_transfer(const session *open, const image_spec *image, cl_mem object, bool writes,
                    bool blocks, void *pixels, failure *error) {
  const size_t whole[3] = {(size_t)image->extents[0], (size_t)image->extents[1],
                           (size_t)image->extents[2]};
  if (writes)
    return OPENCL(error, EnqueueWriteImage, open->queue, object, blocks, origin, whole, 0, 0,
                  pixels, 0, NULL, NULL);
  return OPENCL(error, EnqueueReadImage, open->queue, object, blocks, origin, whole, 0, 0, pixels,
                0, NULL, NULL);
}

void *image_map(const session *open, const image_spec *image, cl_mem object, cl_map_flags flags,
                bool blocks, image_pitches *pitches, failure *error) {
  const size_t whole[3] = {(size_t)image->extents[0], (size_t)image->extents[1],
                           (size_t)image->extents[2]};
  cl_int status = CL_SUCCESS;
  void *view = cl.EnqueueMapImage(open->queue, object, blocks, flags, origin, whole, &pitches->row,
                                  &pitches->slice, 0, NULL, NULL, &status);
  if (opencl_ok(status, "clEnqueueMapImage", error) && !view)
    fail(error, "clEnqueueMapImage gave no address");
  return status ? NULL : view;
}
