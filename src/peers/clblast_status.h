/* Turns CLBlast's status into a job's skip or error. */
#ifndef PEERS_CLBLAST_STATUS_H
#define PEERS_CLBLAST_STATUS_H

#include <clblast_c.h>
#include <clsuite.h>

/* CLBlast's status codes include OpenCL's. */
static inline void clblast_check(cls_job *job, const char *call, int status) {
  switch (status) {
  case CLBlastSuccess:
    break;
  case CLBlastInvalidLocalMemUsage:
  case CLBlastInvalidLocalThreadsDim:
  case CLBlastInvalidLocalThreadsTotal:
    cls_skip(job, "CLBlast's kernels need larger work-groups or more local memory (%d)", status);
    break;
  case CLBlastTempBufferAllocFailure:
  case CLBlastInvalidBufferSize:
    cls_skip(job, "CLBlast's workspace does not fit on the device (%d)", status);
    break;
  default:
    cls_fail(job, "%s failed with status %d", call, status);
  }
}

#endif
