/* Defines PERMUTE_LANES, which permutes HASH_LANES interleaved states. It has a compilation of its
 * own, as keccak.h has one lane count in each. */
#pragma once
#define WAYS HASH_LANES
#define KECCAK_WAYS HASH_LANES
#include "../../../symmetric/keccak.h"

void PERMUTE_LANES(void *state);
void PERMUTE_LANES(void *state) { keccak_permute(state); }
