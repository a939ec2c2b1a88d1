/* Remembers the buffers and pointers that each kernel was given, for the other parts to look up. */
#include "layer.h"

enum { MOST = 16384 };

static dispatch next;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
  cl_kernel kernel;
  cl_uint position;
  const void *value;
} arguments[MOST];
static size_t count;

static void remember_argument(cl_kernel kernel, cl_uint position, const void *value) {
  HOLD(lock);
  size_t at = 0;
  while (at < count && (arguments[at].kernel != kernel || arguments[at].position != position))
    at++;
  require(at < MOST, "too many kernel arguments for this layer");
  count += at == count;
  arguments[at].kernel = kernel;
  arguments[at].position = position;
  arguments[at].value = value;
}

void *kernel_argument(cl_kernel kernel, cl_uint position) {
  HOLD(lock);
  for (size_t at = 0; at < count; at++)
    if (arguments[at].kernel == kernel && arguments[at].position == position)
      return (void *)arguments[at].value;
  return NULL;
}

bool kernel_uses(cl_kernel kernel, const void *value) {
  HOLD(lock);
  for (size_t at = 0; at < count; at++)
    if (arguments[at].kernel == kernel && arguments[at].value == value)
      return true;
  return false;
}

static cl_int set_argument(cl_kernel kernel, cl_uint position, size_t size, const void *value) {
  void *object = NULL;
  if (value && size == sizeof object)
    memcpy(&object, value, size);
  remember_argument(kernel, position, object);
  return next.clSetKernelArg(kernel, position, size, value);
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint position, const void *pointer) {
  remember_argument(kernel, position, pointer);
  return next.clSetKernelArgSVMPointer(kernel, position, pointer);
}

static void forget(cl_kernel kernel) {
  HOLD(lock);
  for (size_t at = count; at-- > 0;)
    if (arguments[at].kernel == kernel)
      arguments[at] = arguments[--count];
}

static cl_int release_kernel(cl_kernel kernel) {
  forget(kernel);
  return next.clReleaseKernel(kernel);
}

void install_argument_tracking(dispatch *table) {
  next = *table;
  table->clSetKernelArg = set_argument;
  table->clSetKernelArgSVMPointer = set_svm_argument;
  table->clReleaseKernel = release_kernel;
}
