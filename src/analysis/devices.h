/* Which rows came from which device. */
#ifndef ANALYSIS_DEVICES_H
#define ANALYSIS_DEVICES_H

#include "results/row_list.h"

/* What tells two devices of one name apart. */
#define PLACE_SET (ONLY(PLATFORM) | ONLY(DRIVER) | ONLY(HOST))

typedef struct {
  const char *name;
  row_list rows;
} device_rows;

typedef struct {
  device_rows *items;
  size_t count;
} device_list;

/* Splits by the device's name. Hosts and drivers split it further only where they ran the same
   case, since shards that ran on several like machines are one set of results. */
device_list split_devices(row_list rows, arena *pool);

/* Splits by some columns, and names each part by its cells there. */
device_list name_groups(row_list rows, column_set key, arena *pool);

#endif
