/* What follows from the other operations on both 128-bit instruction sets. */
#pragma once

#define constant32(x) constant((int32_t)(x), (int32_t)(x), (int32_t)(x), (int32_t)(x))

/* Reduces sums that began at CENTRE, into the high half of each 32-bit slot. */
#define reduce_high(sums) dot(mul32(sums, constant32(P_INVERSE)), constant32(P << 16))

/* Reduces two such vectors, into the two halves of each slot. */
#define reduce_interleaved(even, odd)                                                              \
  join_halves(lower_high_halves(reduce_high(even)), reduce_high(odd))
