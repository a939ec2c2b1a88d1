/* Users' text inside HTML, XML and Markdown. */
#ifndef ANALYSIS_MARKUP_H
#define ANALYSIS_MARKUP_H

#include "base/text.h"

/* Adds text that is safe in an element or a quoted attribute of HTML or XML. */
void markup_add_text(text *target, const char *string);

/* Like text_format, but every %s goes through markup_add_text. The other conversions are those of
   double, %d and %zu. */
void markup_format(text *target, const char *format, ...) CLS_PRINTF(2, 3);

/* Adds text that is safe in a line or a table's cell of Markdown. */
void markdown_add_text(text *target, const char *string);

#endif
