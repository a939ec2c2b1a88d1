/* Pieces of C. Users' text goes only into string literals, and never into a comment. */
#ifndef REPRO_C_TEXT_H
#define REPRO_C_TEXT_H

#include "base/text.h"

/* Adds `string` as a literal, between two pieces of code. */
void c_add_literal(text *code, const char *before, const char *string, const char *after);

/* Adds ", .FIELD = true", if it is set. */
void c_add_flag(text *code, const char *field, bool is_set);

/* Adds a constant for the value, as the type stores it. */
void c_add_number(text *code, cls_type type, double given);

#endif
