/* Images. Only the driver knows their layout, so a command fills them in every mode, and the mode
   only says where they are allocated. */
#include "memory/image.h"

static const memory_strategy image_strategy = {.release = free_host_with_object};

static cl_mem create_image(const device_buffer *image, cl_mem_flags flags, failure *error) {
  const session *open = image->session;
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = image->width,
                               .image_height = image->height};
  cl_int status = CL_INVALID_OPERATION;
  cl_mem object = NULL;
  if (open->device->facts.version >= 120 && cl.CreateImage)
    object = cl.CreateImage(open->context, flags, &format, &shape, image->host, &status);
  else if (cl.CreateImage2D)
    object = cl.CreateImage2D(open->context, flags, &format, image->width, image->height, 0,
                              image->host, &status);
  return opencl_ok(status, "clCreateImage", error) ? object : NULL;
}

bool image_allocate(device_buffer *image, memory_mode mode, const session *open, size_t width,
                    size_t height, failure *error) {
  *image = (device_buffer){.strategy = &image_strategy,
                           .session = open,
                           .bytes = width * height * sizeof(cl_float4),
                           .width = width,
                           .height = height};
  cl_mem_flags placement = memory_mode_image_flags(mode);
  if (placement == CL_MEM_USE_HOST_PTR &&
      (image->host = host_allocate(image->bytes, error)) == NULL)
    return false;
  image->object = create_image(image, CL_MEM_READ_ONLY | placement, error);
  return image->object != NULL;
}

bool image_write(const device_buffer *image, const void *pixels, failure *error) {
  const size_t origin[3] = {0, 0, 0}, extents[3] = {image->width, image->height, 1};
  return OPENCL(error, EnqueueWriteImage, image->session->queue, image->object, CL_TRUE, origin,
                extents, 0, 0, pixels, 0, NULL, NULL);
}
