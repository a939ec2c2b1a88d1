/* An OpenCL device: its handles, names and limits. */
#ifndef OPENCL_DEVICE_H
#define OPENCL_DEVICE_H

#include "opencl/api.h"

enum { DEVICE_TEXT_BYTES = 256 };

typedef struct {
  cl_platform_id platform_id;
  cl_device_id id;
  size_t index; /* among the machine's devices */
  cls_device facts;
  bool is_gpu, shares_host_memory;
  double timer_tick; /* of its event stamps, in seconds */
  char name[DEVICE_TEXT_BYTES], version[DEVICE_TEXT_BYTES], driver[DEVICE_TEXT_BYTES];
  char platform[DEVICE_TEXT_BYTES], platform_version[DEVICE_TEXT_BYTES];
  bool has_pci_address;
  unsigned pci_domain, pci_bus, pci_device;
} device;

typedef struct {
  device *items; /* freed by the caller */
  size_t count;
} device_list;

/* Loads the library (NULL for the usual ones), and lists every platform's devices in order. */
bool devices_list(const char *library, device_list *found, failure *error);

/* The same with the library that is loaded already. */
bool devices_list_loaded(device_list *found, failure *error);

/* Why the device cannot run cases of this type, or NULL. Every device can load and store halves. */
const char *device_lacks_type(const cls_device *facts, cls_type type);

/* Whether the device declares arithmetic in this type. */
bool device_computes_in(const cls_device *facts, cls_type type);

/* Matches whole names, since one extension's name often begins another's. */
bool device_has_extension(const device *target, const char *name);

/* As CL_MAKE_VERSION packs it, or 0 if the driver does not say. */
cl_version device_extension_version(const device *target, const char *name);

/* A function of a later OpenCL version, or of an extension of the device's platform; else NULL. */
void *opencl_function(const device *target, const char *name);

#endif
