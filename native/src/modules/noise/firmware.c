/* This module in the small build, for bare metal, as one file. */
#include "../../../firmware/small_build.h"

#define WAYS 1
#define SINGLE_CALLS
#include "handlers.h"

/* See native/firmware/run.h. */
enum {
  STACK_start = 944,
  STACK_advance = 1040,
  STACK_payload = 816,
  STACK_encrypt = 768,
  STACK_decrypt = 752,
  STACK_admit = 0
};

#include "../../../firmware/run.h"

#include "public.c"
