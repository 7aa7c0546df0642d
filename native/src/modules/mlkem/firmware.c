/* This module in the small build, for bare metal, as one file. */
#include "../../../firmware/small_build.h"

#define WAYS 1
#define SINGLE_CALLS
#include "../../../firmware/permutation.h"
#include "../../lattice/kernel_scalar.h"

#include "handlers.h"

#include "../../../firmware/run.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): it calls the static handlers directly */
#include "public.c"
