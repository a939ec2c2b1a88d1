/* What --explain prints below a row. */
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "process/explanation.h"

/* `last_log` keeps the log that was last shown, so that rows which share it do not repeat it. */
void explanation_print(const explanation *shown, text *last_log);

#endif
