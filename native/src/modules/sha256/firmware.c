/* This module in the small build, for bare metal, as one file. */
#include "../../../firmware/small_build.h"

#define WAYS 1
#define SINGLE_CALLS
#include "handlers.h"

#include "../../../firmware/run.h"

#include "image.c"
#include "public.c"
#include "rng.c"
