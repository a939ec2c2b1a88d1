/* A small fixed task that uses no OpenCL. Its time rises when other programs take the host's
   processors or memory bandwidth, and no driver can change it. */
#ifndef WORKER_HOST_PROBE_H
#define WORKER_HOST_PROBE_H

/* In seconds: a few milliseconds. */
double time_host_probe(void);

#endif
