/* The files under kernels/, compiled into the program. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

typedef struct {
  const char *name; /* relative to kernels/ */
  const char *contents;
} embedded_file;

/* Ends with an empty item. */
extern const embedded_file embedded_files[];

#endif
