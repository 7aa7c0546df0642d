/* The device's source of random bytes. */
#pragma once
#include "board.h"

/* Increments the stored boot count, and then seeds `rng`. Call it once after each reset. */
CURVE9767_FALLIBLE start_generator(curve9767_rng *rng);
