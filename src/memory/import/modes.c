/* dma-buf and hardware-buffer: pairs each allocator with the first importer that the driver has. */
#include "base/heap.h"
#include "memory/import/external.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const external_allocator *const allocators[EXTERNAL_KIND_COUNT] = {
    [DMA_BUF] = &dma_buf_allocator, [HARDWARE_BUFFER] = &hardware_buffer_allocator};

/* The vendors' own extensions come first, since programs for their phones use those. */
static const struct {
  external_kind kind;
  const char *extension;
  const importer *through;
} paths[] = {
    {DMA_BUF, "cl_arm_import_memory_dma_buf", &arm_importer},
    {DMA_BUF, "cl_qcom_dmabuf_host_ptr", &qualcomm_importer},
    {DMA_BUF, "cl_qcom_ion_host_ptr", &qualcomm_importer},
    {DMA_BUF, "cl_khr_external_memory_dma_buf", &khronos_importer},
    {HARDWARE_BUFFER, "cl_arm_import_memory_android_hardware_buffer", &arm_importer},
    {HARDWARE_BUFFER, "cl_qcom_android_ahardwarebuffer_host_ptr", &qualcomm_importer},
    {HARDWARE_BUFFER, "cl_khr_external_memory_android_hardware_buffer", &khronos_importer}};

static const importer *importers[EXTERNAL_KIND_COUNT]; /* as `load` chose them */

static const char *list_extensions(external_kind kind) {
  static char reason[256];
  text names = {0};
  for (size_t at = 0; at < CLS_LENGTH(paths); at++) {
    if (paths[at].kind == kind) {
      text_separate(&names, ", ");
      text_add(&names, paths[at].extension);
    }
  }
  snprintf(reason, sizeof reason, "the device lacks %s", text_string(&names));
  text_free(&names);
  return reason;
}

static const char *load(const device *target, external_kind kind) {
  for (size_t at = 0; at < CLS_LENGTH(paths); at++) {
    const importer *through = paths[at].through;
    if (paths[at].kind == kind && device_has_extension(target, paths[at].extension) &&
        (!through->load || through->load(target, kind))) {
      importers[kind] = through;
      return allocators[kind]->load();
    }
  }
  return list_extensions(kind);
}

static const char *refuses_commands(const device *target, external_kind kind) {
  return importers[kind]->refuses_commands ? importers[kind]->refuses_commands(target) : NULL;
}

static bool allocate(device_buffer *buffer, external_kind kind, failure *error) {
  const importer *through = importers[kind];
  external_memory *memory = buffer->state = heap_allocate(1, sizeof *memory);
  *memory = (external_memory){kind, buffer->bytes, (size_t)sysconf(_SC_PAGESIZE), .descriptor = -1};
  return (!through->pad || through->pad(buffer->session->device, memory, error)) &&
         allocators[kind]->allocate(memory, error) && through->import(buffer, error);
}

/* The driver lets go of the memory, and then the host's caches are brought up to date. */
static bool hand_to_host(device_buffer *buffer, failure *error) {
  external_memory *memory = buffer->state;
  const importer *through = importers[memory->kind];
  if (through->to_host && !through->to_host(buffer, error))
    return false;
  if (memory->kind == HARDWARE_BUFFER && through->locks_hardware_buffers)
    return true;
  memory->host_has_access =
      allocators[memory->kind]->begin_access(memory, buffer->opened.writes, error);
  if (memory->host_has_access && !buffer->view)
    buffer->view = memory->address + buffer->opened.offset;
  return memory->host_has_access;
}

/* The second step follows even if the first fails, so that no map is left open. */
static bool hand_to_device(device_buffer *buffer, failure *error) {
  external_memory *memory = buffer->state;
  const importer *through = importers[memory->kind];
  bool has_ended = !memory->host_has_access ||
                   allocators[memory->kind]->end_access(memory, buffer->opened.writes, error);
  memory->host_has_access = false;
  return (!through->to_device || through->to_device(buffer, error)) && has_ended;
}

/* The object goes before the memory that it lies in. */
static void release(device_buffer *buffer) {
  external_memory *memory = buffer->state;
  if (buffer->object) {
    if (importers[memory->kind]->release)
      importers[memory->kind]->release(buffer);
    cl.ReleaseMemObject(buffer->object);
    buffer->object = NULL;
  }
  allocators[memory->kind]->free(memory);
  free(memory);
}

static const char *load_dma_buf(const device *target) {
  return load(target, DMA_BUF);
}

static const char *dma_buf_refuses_commands(const device *target) {
  return refuses_commands(target, DMA_BUF);
}

static bool allocate_dma_buf(device_buffer *buffer, failure *error) {
  return allocate(buffer, DMA_BUF, error);
}

const memory_strategy dma_buf_strategy = {.load = load_dma_buf,
                                          .refuses_commands = dma_buf_refuses_commands,
                                          .allocate = allocate_dma_buf,
                                          .open = hand_to_host,
                                          .close = hand_to_device,
                                          .release = release};

static const char *load_hardware_buffer(const device *target) {
  return load(target, HARDWARE_BUFFER);
}

static const char *hardware_buffer_refuses_commands(const device *target) {
  return refuses_commands(target, HARDWARE_BUFFER);
}

static bool allocate_hardware_buffer(device_buffer *buffer, failure *error) {
  return allocate(buffer, HARDWARE_BUFFER, error);
}

const memory_strategy hardware_buffer_strategy = {.load = load_hardware_buffer,
                                                  .refuses_commands =
                                                      hardware_buffer_refuses_commands,
                                                  .allocate = allocate_hardware_buffer,
                                                  .open = hand_to_host,
                                                  .close = hand_to_device,
                                                  .release = release};
