/* The Thumb kernels, behind the C calling convention. */
#define WAYS 1
#include "../../native/firmware/small_build.h"

#if COMPACT_BUILD
#include "../../native/firmware/kernel_compact.h"
#else
#include "../../native/firmware/kernel_armv6m.h"
#endif
#include "../../native/src/field/gf9767/generated/constants.h"
#include "../../native/src/field/gf9767/hooks.h"

void mul(raw *r, const raw *a, const raw *b) { raw_mul(r, a, b); }
void mul_sub(raw *r, const raw *a, const raw *b, const raw *c) { raw_mul_sub(r, a, b, c); }
void sqr(raw *r, const raw *a) { raw_sqr(r, a); }
void by_subfield(raw *r, raw *k, const raw *a) {
  *k = (raw){{k->c[0]}};
  raw_mul_by_subfield(r, k, a);
}
void add(raw *r, const raw *a, const raw *b) { raw_add(r, a, b); }
void sub(raw *r, const raw *a, const raw *b) { raw_sub(r, a, b); }
void negate(raw *r, const raw *a) { raw_negate_if(r, a, ~0u); }
void frobenius(raw *r, const raw *a) { raw_scale_each(r, a, &FROBENIUS_1); }
void times_27(raw *r, const raw *a) { raw_scale(r, a, FRACTION(27)); }
