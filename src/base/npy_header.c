/* The header of a .npy file: a magic string, a version, a length, and a Python dictionary. */
#include "base/npy.h"

#include "base/elements.h"
#include "base/paths.h"
#include "base/random.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* NumPy itself refuses longer headers unless told to trust the file. */
enum { MAGIC_BYTES = 6, ALIGNMENT = 64, LONGEST_HEADER = 10000, LONGEST_WORD = 31 };

static const char magic[] = "\x93NUMPY";
static const char host_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

static void format_type(char string[LONGEST_WORD + 1], cls_type type, bool is_complex) {
  const char *kind = is_complex               ? "c"
                     : cls_is_float(type)     ? "f"
                     : type_is_unsigned(type) ? "u"
                                              : "i";
  snprintf(string, LONGEST_WORD + 1, "%s%zu", kind, cls_type_bytes(type) * (is_complex ? 2 : 1));
}

void npy_add_shape(text *target, const uint64_t *shape, size_t rank) {
  text_add(target, "(");
  for (size_t axis = 0; axis < rank; axis++)
    text_format(target, "%s%" PRIu64, axis ? ", " : "", shape[axis]);
  text_add(target, rank == 1 ? ",)" : ")");
}

/* A header ends in padding. Ours starts with a hash of the file's name, as spaces and tabs, which
   readers pass over. A file that NumPy saved lacks it, and so does a dump that was copied or
   renamed. */
static void add_dump_mark(text *fields, const char *path) {
  uint64_t bits = hash_string(0, path_name(path)) | 1;
  for (int bit = 0; bit < 24; bit++)
    text_add(fields, bits >> bit & 1 ? "\t" : " ");
}

bool npy_is_dump(const char *path) {
  struct stat status;
  FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  char start[512] = {0};
  size_t length = fread(start, 1, sizeof start - 1, file);
  fclose(file);
  text mark = {0};
  text_add(&mark, "}");
  add_dump_mark(&mark, path);
  bool has_mark = memmem(start, length, mark.bytes, mark.length);
  text_free(&mark);
  return has_mark;
}

void npy_write_header(FILE *file, const char *path, const npy_header *header) {
  char type[LONGEST_WORD + 1];
  format_type(type, header->type, header->is_complex);
  text fields = {0};
  text_format(&fields, "{'descr': '%c%s', 'fortran_order': False, 'shape': ", host_order, type);
  npy_add_shape(&fields, header->shape, header->rank);
  text_add(&fields, "}");
  add_dump_mark(&fields, path);
  size_t length = fields.length + ALIGNMENT - (MAGIC_BYTES + 4 + fields.length) % ALIGNMENT;
  fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, (int)(length & 255), (int)(length >> 8),
          (int)length - 1, text_string(&fields));
  text_free(&fields);
}

static bool take(const char **rest, const char *token) {
  *rest += strspn(*rest, " \t\r\n");
  bool found = strncmp(*rest, token, strlen(token)) == 0;
  *rest += found ? strlen(token) : 0;
  return found;
}

static bool take_quoted(const char **rest, char word[LONGEST_WORD + 1]) {
  if (!take(rest, "'") && !take(rest, "\""))
    return false;
  const char *end = strchr(*rest, (*rest)[-1]);
  if (!end || end - *rest > LONGEST_WORD)
    return false;
  snprintf(word, LONGEST_WORD + 1, "%.*s", (int)(end - *rest), *rest);
  *rest = end + 1;
  return true;
}

static bool take_type(const char **rest, npy_header *header, failure *error) {
  char word[LONGEST_WORD + 1], string[LONGEST_WORD + 1];
  if (take(rest, "["))
    return fail(error, "holds records; save one field as an array of its own");
  if (!take_quoted(rest, word))
    return false;
  const char *name = word + (word[0] && strchr("<>|=", word[0]));
  header->is_swapped = (word[0] == '<' || word[0] == '>') && word[0] != host_order;
  header->is_complex = name[0] == 'c';
  for (header->type = CLS_FP16; header->type <= CLS_UINT64; header->type++) {
    format_type(string, header->type, header->is_complex);
    if (strcmp(strcmp(name, "b1") == 0 ? "u1" : name, string) == 0 &&
        (!header->is_complex || cls_is_float(header->type)))
      return true;
  }
  return fail(error, "holds the type '%s'; convert it to integers or floats of up to 64 bits",
              word);
}

static bool take_shape(const char **rest, npy_header *header) {
  if (!take(rest, "("))
    return false;
  for (header->rank = 0; !take(rest, ")"); take(rest, ",")) {
    if (!isdigit((unsigned char)**rest) || header->rank == NPY_MAX_RANK)
      return false;
    char *end = NULL;
    header->shape[header->rank++] = strtoull(*rest, &end, 10);
    *rest = end + (*end == 'L'); /* as Python 2 wrote long integers */
  }
  return true;
}

static bool take_fields(const char *rest, npy_header *header, failure *error) {
  bool has_type = false, has_order = false, has_shape = false;
  if (!take(&rest, "{"))
    return false;
  for (char key[LONGEST_WORD + 1]; !take(&rest, "}"); take(&rest, ",")) {
    bool fine = take_quoted(&rest, key) && take(&rest, ":");
    if (fine && strcmp(key, "descr") == 0) {
      fine = has_type = take_type(&rest, header, error);
    } else if (fine && strcmp(key, "shape") == 0) {
      fine = has_shape = take_shape(&rest, header);
    } else if (fine) {
      header->is_fortran = take(&rest, "True");
      fine = has_order =
          strcmp(key, "fortran_order") == 0 && (header->is_fortran || take(&rest, "False"));
    }
    if (!fine)
      return false;
  }
  return has_type && has_order && has_shape;
}

static bool count_numbers(npy_header *header, failure *error) {
  header->count = header->is_complex ? 2 : 1;
  for (size_t axis = 0; axis < header->rank; axis++)
    if (__builtin_mul_overflow(header->count, header->shape[axis], &header->count) ||
        header->count > UINT64_C(1) << 53)
      return fail(error, "has a shape of more than 2^53 elements");
  return header->count > 0 || fail(error, "holds an empty array");
}

bool npy_read_header(FILE *file, npy_header *header, failure *error) {
  *header = (npy_header){0};
  unsigned char start[MAGIC_BYTES + 2] = {0}, digits[4] = {0};
  if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, magic, MAGIC_BYTES) != 0)
    return fail(error, start[0] == 'P' && start[1] == 'K'
                           ? "is an archive (.npz); write each array with numpy.save"
                           : "is no .npy file; write it with numpy.save");
  unsigned version = start[MAGIC_BYTES];
  if (version < 1 || version > 3)
    return fail(error, "has version %u of the .npy format; 1 to 3 can be read", version);
  bool fine = fread(digits, version == 1 ? 2 : 4, 1, file) == 1;
  uint32_t length = 0;
  for (size_t at = sizeof digits; at-- > 0;)
    length = length << 8 | digits[at];
  char fields[LONGEST_HEADER + 1] = {0};
  if (!fine || length > LONGEST_HEADER || fread(fields, 1, length, file) != length ||
      !take_fields(fields, header, error))
    return fail(error, "has a damaged header");
  return count_numbers(header, error);
}
