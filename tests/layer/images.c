/* pad_images: a mapped image is a shadow copy, with padding behind each row and each slice. */
#include "layer.h"

static dispatch next;

/* Kept just before the pixels of each map. */
typedef struct {
  _Alignas(64) size_t region[3];
  size_t row, slice;
  cl_map_flags flags;
} padded_map;

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                       cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *status) {
  (void)blocks;
  size_t pixel = 0;
  next.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
  *row = (region[0] + 3) * pixel;
  *slice = region[2] > 1 ? *row * (region[1] + 2) : 0;
  size_t bytes = *row * (region[1] + 2) * region[2];
  padded_map *map = aligned_alloc(64, (sizeof *map + bytes + 63) / 64 * 64);
  *map = (padded_map){{region[0], region[1], region[2]}, *row, *slice, flags};
  memset(map + 1, GARBAGE, bytes);
  *status = flags == CL_MAP_WRITE_INVALIDATE_REGION
                ? CL_SUCCESS
                : next.clEnqueueReadImage(queue, image, CL_TRUE, origin, region, *row, *slice,
                                          map + 1, waits, wait_list, event);
  return map + 1;
}

static cl_int unmap(cl_command_queue queue, cl_mem object, void *view, cl_uint waits,
                    const cl_event *wait_list, cl_event *event) {
  cl_mem_object_type type = 0;
  next.clGetMemObjectInfo(object, CL_MEM_TYPE, sizeof type, &type, NULL);
  if (type == CL_MEM_OBJECT_BUFFER)
    return next.clEnqueueUnmapMemObject(queue, object, view, waits, wait_list, event);
  padded_map *map = (padded_map *)view - 1;
  cl_int status =
      map->flags == CL_MAP_READ
          ? CL_SUCCESS
          : next.clEnqueueWriteImage(queue, object, CL_TRUE, (size_t[3]){0}, map->region, map->row,
                                     map->slice, view, waits, wait_list, event);
  free(map);
  return status;
}

void install_padded_images(dispatch *table) {
  next = *table;
  table->clEnqueueMapImage = map_image;
  table->clEnqueueUnmapMemObject = unmap;
}
