/* An OpenCL layer that misbehaves on request: OPENCL_LAYERS=faults.so FAULTS="name=value,name". */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct _cl_icd_dispatch dispatch;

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

/* Each wraps some of the table's calls around what was there before. */
void install_strict(dispatch *table);
void install_padded_images(dispatch *table);
void install_profile(dispatch *table);
void install_device_faults(dispatch *table);
void install_launch_faults(dispatch *table);
void install_data_faults(dispatch *table);
void install_counting(dispatch *table);

#endif
