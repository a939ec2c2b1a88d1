/* The Android devices that adb knows. */
#ifndef REMOTE_PHONES_H
#define REMOTE_PHONES_H

#include "base/failure.h"
#include "base/heap.h"

/* The serial of the phone to use: `wanted`, or for NULL the only one. Returns NULL, with what to do
   about it, unless that phone is ready. */
const char *phone_choose(const char *wanted, arena *pool, failure *error);

#endif
