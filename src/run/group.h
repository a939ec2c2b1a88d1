/* A group: cases that compete, as they share a group_key and differ in memory mode, variant, knobs
 * or side. It holds what their rounds have given so far. */
#ifndef RUN_GROUP_H
#define RUN_GROUP_H

#include "analysis/compare/verdict.h"
#include "process/supervisor.h"

enum { BATCH_NAME_BYTES = 16 };

typedef struct {
  bench_case item;
  supervisor *workers; /* of its side */
  const device_summary *device;
  size_t side;                  /* its index */
  uint64_t kernels;             /* its kernels_key */
  size_t task;                  /* its row's place in the schedule */
  char batch[BATCH_NAME_BYTES]; /* names the batch in which its rounds began */
  text dump_folder;             /* empty for none */
  outcome *rounds;              /* only the last can have failed */
  size_t round_count;
  knob_set earlier_knobs; /* see resumed_knobs */
  bool is_done;
  bool wants_explanation;
} member;

/* A zeroed group is empty. */
typedef struct {
  member *members;
  size_t count;
} group;

/* Adding may move the earlier members. */
member *group_add(group *self, const bench_case *item, const char *batch);

/* Points its workers at its device. */
void member_use_device(const member *self);

bool group_is_done(const group *self);

/* Whether it has rounds, all of which gave figures. */
bool member_is_measured(const member *self);

/* The explanation that one of its rounds gave, or NULL. */
const explanation *member_explanation(const member *self);

/* The median of a round's samples, with its interval if there are two or more. */
interval round_median(const outcome *round, series which);

/* From the start of a round's first sample to the end of its last. */
double sampling_seconds(const outcome *round);

/* One figure of a member that is measured. Times are in seconds. */
measurement member_measurement(const member *self, series which, arena *pool);

/* Its frames a second; NaN in the kernel scope. One round gives no interval. */
measurement member_throughput(const member *self, arena *pool);

/* In seconds, over all of its rounds; NaN if it had only one. */
double member_host_probe(const member *self, arena *pool);

void member_forget_rounds(member *self);

void group_free(group *self);

#endif
