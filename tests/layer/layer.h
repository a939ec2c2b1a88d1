/* An OpenCL layer that misbehaves on request: OPENCL_LAYERS=faults.so FAULTS="name=value,name".
   Several threads may call it at once, each with a queue of its own. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct _cl_icd_dispatch dispatch;

enum { GARBAGE = 0x5a }; /* fills memory whose contents are undefined */

/* The value of a setting ("" if it has none), or NULL. */
const char *setting(const char *name);
bool setting_is(const char *name, const char *value);
double setting_number(const char *name, double fallback);

/* Whether faults apply to a kernel, or a source, with this text: it holds the `kernel` setting, or
   with none, it is not one of the runner's helper kernels. */
bool is_target(const char *text);

/* Whether the program's options hold the `built_with` setting, and lack the `without` one. */
bool has_target_options(const char *options);

/* Adds a line to the file that the `trace` setting names. */
void trace(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Aborts unless the rule holds. */
static inline void require(bool holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "test layer: %s\n", rule);
    abort();
  }
}

/* Where a query's answer goes. */
typedef struct {
  size_t room;
  void *value;
  size_t *length;
} reply;

cl_int give(reply to, const void *answer, size_t bytes);
cl_int give_text(reply to, const char *text);

#define GIVE(to, type, ...) give(to, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* Locks the mutex until the end of the block. */
#define HOLD(mutex)                                                                                \
  __attribute__((cleanup(unlock_held), unused)) pthread_mutex_t *held =                            \
      (pthread_mutex_lock(&(mutex)), &(mutex))

static inline void unlock_held(pthread_mutex_t **held) {
  pthread_mutex_unlock(*held);
}

/* The buffer or pointer at one of a kernel's arguments, or NULL; and whether any is this one. */
void *kernel_argument(cl_kernel kernel, cl_uint position);
bool kernel_uses(cl_kernel kernel, const void *value);

/* Each wraps some of the table's calls around what was there before. */
void install_argument_tracking(dispatch *table);
void install_strict(dispatch *table);
void install_padded_images(dispatch *table);
void install_profile(dispatch *table);
void install_half_arithmetic(dispatch *table);
void install_imports(dispatch *table);
void install_device_faults(dispatch *table);
void install_launch_faults(dispatch *table);
void install_data_faults(dispatch *table);
void install_counting(dispatch *table);

#endif
