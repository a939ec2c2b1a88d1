/* From a case's rounds to its row. */
#ifndef RUN_RESULT_ROW_H
#define RUN_RESULT_ROW_H

#include "process/protocol.h"
#include "run/group.h"

/* The columns that are known before the case runs; `tuning` holds the pinned knobs. */
void row_describe_case(row *record, const bench_case *item, const device_summary *target,
                       arena *pool);

/* The rest. `host` is left alone if it is set. */
void row_add_rounds(row *record, const member *source, arena *pool);

#endif
