/* Faults of the data that read and write commands carry, and a trace of how memory is used.

   output=zeros|nan|wrong: spoils each output as it is read; `place` (0 to 1) picks the element,
     `type` is fp16, fp32 or byte, and `only_read` counts to the one read that is spoilt
   swap_reads=BYTES: each read of that length gets the data that the one before it should have
   overrun: the bytes behind each buffer's data read as zeros
   lose_writes=BYTES: write commands of that length do nothing */
#include "layer.h"

#include "base/half.h"

static dispatch next;

static double element(const void *array, size_t at) {
  return setting_is("type", "fp16") ? half_to_double(((const uint16_t *)array)[at])
                                    : ((const float *)array)[at];
}

/* A wrong element is off by a tenth of the largest: small enough for a lax check to miss. */
static void spoil(void *array, size_t bytes) {
  size_t size = setting_is("type", "fp16") ? 2 : setting_is("type", "byte") ? 1 : 4;
  size_t count = bytes / size, at = (size_t)(setting_number("place", 1) * (double)(count - 1));
  if (setting_is("output", "zeros")) {
    memset(array, 0, bytes);
  } else if (size == 1) {
    ((unsigned char *)array)[at] ^= 1;
  } else {
    double largest = 0x1p-10;
    for (size_t each = 0; each < count; each++)
      largest = fmax(largest, fabs(element(array, each)));
    double value = setting_is("output", "nan") ? NAN : element(array, at) + largest / 10;
    if (size == 2)
      ((uint16_t *)array)[at] = half_from_double(value);
    else
      ((float *)array)[at] = (float)value;
  }
}

static void swap_with_last_read(char *host, size_t bytes) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static char last[1 << 20];
  static bool has_last;
  HOLD(lock);
  for (size_t at = 0; at < bytes && at < sizeof last; at++) {
    char own = host[at];
    host[at] = has_last ? last[at] : own;
    last[at] = own;
  }
  has_last = true;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, cl_uint waits, const cl_event *wait_list,
                          cl_event *event) {
  trace("read offset=%zu misalignment=%zu blocks=%u", offset, (size_t)host % 4096, blocks);
  cl_int status = next.clEnqueueReadBuffer(queue, buffer, blocks || setting("output"), offset,
                                           bytes, host, waits, wait_list, event);
  static _Atomic unsigned reads;
  unsigned number = offset == 0 ? ++reads : 0;
  if (number && setting("output") && number == setting_number("only_read", number))
    spoil(host, bytes);
  if ((double)bytes == setting_number("swap_reads", -1))
    swap_with_last_read(host, bytes);
  if (offset > 0 && setting("overrun"))
    memset(host, 0, 1);
  return status;
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, const void *host, cl_uint waits, const cl_event *wait_list,
                           cl_event *event) {
  trace("write offset=%zu bytes=%zu misalignment=%zu blocks=%u", offset, bytes, (size_t)host % 4096,
        blocks);
  if (setting("lose_writes") && (double)bytes == setting_number("lose_writes", 0))
    return CL_SUCCESS;
  return next.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, host, waits, wait_list,
                                   event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status) {
  trace("buffer bytes=%zu placement=%s misalignment=%zu", bytes,
        flags & CL_MEM_USE_HOST_PTR     ? "use"
        : flags & CL_MEM_ALLOC_HOST_PTR ? "alloc"
                                        : "plain",
        (size_t)host % 4096);
  return next.clCreateBuffer(context, flags, bytes, host, status);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                        cl_event *event, cl_int *status) {
  trace("map flags=%u", (unsigned)flags);
  return next.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waits, wait_list,
                                 event, status);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t bytes,
                          unsigned alignment) {
  trace("svm grain=%s", flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? "fine" : "coarse");
  return next.clSVMAlloc(context, flags, bytes, alignment);
}

void install_data_faults(dispatch *table) {
  next = *table;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clSVMAlloc = allocate_svm;
}
