/* This module in the small build, for bare metal, as one file. */
#include "../../../firmware/small_build.h"

#define WAYS 1
#define SINGLE_CALLS
#include "handlers.h"

/* See native/firmware/run.h. */
enum {
  STACK_schedule = 672,
  STACK_setup = 992,
  STACK_seal = 704,
  STACK_open = 736,
  STACK_exportSecret = 704,
  STACK_deriveSecretKey = 752,
  STACK_hedge = 560
};

#include "../../../firmware/run.h"

#include "public.c"
