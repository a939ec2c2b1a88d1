/* Fuzzes .npy files. The last byte picks the type that the data is read as. */
#include "base/npy.h"

#include <stdlib.h>
#include <string.h>

static void read_data(FILE *file, const npy_header *header, cls_type type) {
  failure error = {0};
  npy_survey survey;
  long start = ftell(file);
  if (!npy_survey_data(file, header, &survey, &error))
    return;
  void *array = malloc((size_t)header->count * cls_type_bytes(type));
  if (fseek(file, start, SEEK_SET) != 0 || !npy_read_data(file, header, type, 1, array, &error))
    abort();
  free(array);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2)
    return 0;
  void *copy = memcpy(malloc(size), data, size);
  FILE *file = fmemopen(copy, size, "rb");
  failure error = {0};
  npy_header header;
  if (npy_read_header(file, &header, &error) == error.failed)
    abort();
  if (!error.failed)
    read_data(file, &header, (cls_type)(CLS_FP16 + data[size - 1] % CLS_UINT64));
  fclose(file);
  free(copy);
  return 0;
}
