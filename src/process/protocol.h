/* What a supervisor and a worker say to each other, on one machine or across adb or ssh. Messages
   hold no pointers, and every field is checked as it is read, since a worker's driver may have
   corrupted it. Each request for a worker gets one reply. Raise the number in SERVE_VERSION
   whenever a message changes. */
#ifndef PROCESS_PROTOCOL_H
#define PROCESS_PROTOCOL_H

#include "base/exit_code.h"
#include "base/message.h"
#include "process/kernel_signature.h"
#include "process/outcome.h"
#include "suite/suite.h"

/* Together, the first line that `runner serve` prints on a target. */
#define SERVE_GREETING "clsuite serves"
#define SERVE_VERSION ", protocol 6"

/* Each message starts with its kind. */
typedef enum {
  REQUEST_DEVICES,
  REQUEST_MEASURE,
  REQUEST_SIGNATURE,
  REPLY_DEVICES,
  REPLY_OUTCOME,
  REPLY_SIGNATURE,
  REPLY_FAILURE, /* sent in a worker's place, by the process that saw it die or stall */
  /* On a target, `runner serve` stands between the two. It handles these, and relays the rest. */
  SERVE_BUNDLE,
  SERVE_HEARTBEAT,
  SERVE_CHOOSE_SIDE, /* its index and environment; the next message is for that side's worker */
  SERVE_STOP_WORKER,
  SERVE_DUMPED_FILE,
  MESSAGE_KINDS
} message_kind;

/* Where a target's workers dump, from the folder that `runner serve` runs in. */
#define SERVE_DUMP_FOLDER "dump"

enum { NAME_BYTES = 256, MOST_SIDES = 16 };

/* Stands for --opencl-library. */
#define LIBRARY_VARIABLE "CLSUITE_OPENCL_LIBRARY"

/* What a supervisor knows of a device. */
typedef struct {
  size_t index; /* among its machine's devices */
  char name[NAME_BYTES], version[NAME_BYTES], driver[NAME_BYTES], platform[NAME_BYTES];
  bool is_gpu, is_cpu, shares_host_memory;
  uint64_t compute_units, global_bytes;
  uint64_t precisions, modes; /* a bit for each cls_type and memory_mode that it has */
} device_summary;

typedef struct {
  exit_code code; /* unless EXIT_FINE, `error` says why there are no devices */
  failure error;
  uint64_t fingerprint;  /* of the suites, as the worker expanded them */
  device_summary *items; /* freed by the caller */
  size_t count;
} device_listing;

/* One round of one case. */
typedef struct {
  bench_case item; /* of this, the index, the pinned knobs and the settings of sampling travel */
  double share;    /* of `max_time` that this round may take */
  size_t checks_wanted;    /* iterations whose output should be checked, timed or not */
  bool has_several_rounds; /* the case runs in other workers too */
  uint64_t problem;        /* turns for which this is equal have the same inputs */
  verification known;      /* from an earlier turn with the same inputs and kernels, or zero */
  pick_history picks;      /* the supervisor fills this in */
  const char *dump_folder; /* empty for none */
  bool exports;  /* writes a program that repeats the case into `dump_folder`, and times nothing */
  bool explains; /* fills in the outcome's explanation, once the samples are taken */
} case_turn;

/* Strings are never NULL. Once read, they point into the message. */
typedef struct {
  message_kind kind;
  double timeout;      /* the longest time without progress */
  const char *library; /* empty for the usual ones */
  /* The rest is not for REQUEST_DEVICES. */
  device_summary device;
  case_turn turn;
  const char
      *entry; /* for REQUEST_SIGNATURE: a kernel of the case's source, or empty for its only one */
} worker_request;

typedef struct {
  row_status status; /* STATUS_CRASHED or STATUS_TIMEOUT */
  bool had_device;
  bool was_picking; /* see progress_board */
  failure cause;
} worker_failure;

/* MESSAGE_KINDS for a damaged message. */
message_kind message_kind_of(message source);

void put_request(text *body, const worker_request *request);
void put_listing(text *body, const device_listing *listing);
void put_outcome(text *body, const outcome *result);
void put_signature(text *body, const kernel_signature *signature);
void put_failure(text *body, const worker_failure *failed);

/* Each returns false if the message is damaged, or of another kind. With NULL for `suites`, a
   request is read without its case. Free what was read either way. */
bool take_request(message source, const suite_set *suites, worker_request *request);
bool take_listing(message source, device_listing *listing);
bool take_outcome(message source, const cls_benchmark *benchmark, outcome *result);
bool take_signature(message source, kernel_signature *signature);
bool take_failure(message source, worker_failure *failed);

#endif
