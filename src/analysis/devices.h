/* Which rows came from which device. */
#ifndef ANALYSIS_DEVICES_H
#define ANALYSIS_DEVICES_H

#include "results/row_list.h"

/* The columns that tell two devices of the same name apart. */
#define PLACE_SET (ONLY(PLATFORM) | ONLY(DRIVER) | ONLY(HOST))

typedef struct {
  const char *name;
  row_list rows;
} named_rows;

typedef struct {
  named_rows *items;
  size_t count;
} named_row_lists;

/* Many Adreno drivers name the device just "QUALCOMM Adreno(TM)", and give the model in its
   version: "OpenCL 3.0 Adreno(TM) 740". Adds the model to the `device` cell of such rows. */
void add_device_models(results *files, size_t count);

/* Whether some case, on one side, has rows that differ in these columns. */
bool a_case_ran_in_several(row_list rows, column_set places, arena *pool);

/* Names the rows of one device: "device", or "device (side, cells of `naming`)". */
named_rows name_device(row_list rows, column_set naming, arena *pool);

/* Splits by the device's name and by side. Hosts and drivers split it further only where they ran
   the same case, since shards that ran on several like machines are one set of results. */
named_row_lists split_devices(row_list rows, arena *pool);

/* Splits by some columns, and names each part by its cells there. */
named_row_lists name_groups(row_list rows, column_set key, arena *pool);

/* Copies of the files' rows, grouped by device, with a unique name in each `device` cell. Where
 * several files are runs of the same cases on one device, the name includes the file's path. */
row_list rows_with_device_names(const results *files, size_t count, arena *pool);

#endif
