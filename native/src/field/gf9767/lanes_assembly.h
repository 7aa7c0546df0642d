/* The products of kernel_lanes.h, from native/asm/x86_64. lanes_products.h is their reference. */
#pragma once

#if VEC_BITS == 512
#define ASSEMBLY(name) c9767_avx512_lanes_##name
#else
#define ASSEMBLY(name) c9767_avx2_lanes_##name
#endif
#define raw_mul ASSEMBLY(mul)
#define raw_mul_sub ASSEMBLY(mul_sub)
#define raw_sqr ASSEMBLY(sqr)

#pragma GCC visibility push(hidden)
void raw_mul(raw *r, const raw *a, const raw *b);
void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus);
void raw_sqr(raw *r, const raw *a);
#pragma GCC visibility pop
