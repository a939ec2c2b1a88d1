/* Edits PTX text line by line. */
#include "opencl/retarget.h"

#include <stdlib.h>
#include <string.h>

#define MARK "//@sm_90a "

/* Assemblers before this PTX version, 8.6, may take a tensor map's stride in other units. */
enum { OLDEST_VERSION = 806 };

/* What follows `prefix`, or NULL if the line does not start with it. */
static const char *after(const char *line, const char *prefix) {
  return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != '\0');
}

static void add_line(text *target, const char *line) {
  text_add_bytes(target, line, (size_t)(next_line(line) - line));
}

static long version_of(const char *ptx) {
  const char *line = strstr(ptx, "\n.version ");
  char *end = NULL;
  long major = line ? strtol(after(line, "\n.version "), &end, 10) : 0;
  return end && *end == '.' ? 100 * major + strtol(end + 1, NULL, 10) : 0;
}

bool retarget_is_needed(const char *source) {
  return strstr(source, "\"" MARK) != NULL;
}

bool retarget_ptx(text *edited, const char *ptx, failure *error) {
  bool is_retargeted = false;
  for (const char *line = ptx; *line; line = next_line(line)) {
    const char *marked = after(line + strspn(line, " \t"), MARK),
               *options = after(line, ".target sm_90");
    if (options && strchr(", \r\n", *options)) {
      is_retargeted = true;
      text_add(edited, ".target sm_90a");
      add_line(edited, options);
    } else {
      add_line(edited, marked ? marked : line);
    }
  }
  return (is_retargeted && version_of(ptx) >= OLDEST_VERSION) ||
         fail(error,
              "instructions for sm_90a need an NVIDIA Hopper GPU, and a driver with PTX 8.6");
}
