/* The arithmetic of kernel_armv6m.h on the routines of native/asm/armv7em. They keep r7 and r9.
 * A core with these instructions takes a fixed time for a long product too, so scalars use those.
 *
 * A product's sum is at most 37 * 4.93e7, and a subtrahend of any size adds at most 7182 * 2^15, so
 * it fits 32 bits. */
#pragma once
_Static_assert(SUM_LIMIT + (P - R) * 32768ll <= INT32_MAX, "a product's sums");

#if KEEPS_R9
#define DSP_PRODUCT(name) DSP_ROUTINE(name) "_sparing_r9"
#else
#define DSP_PRODUCT DSP_ROUTINE
#endif

INLINE void raw_add(raw *r, const raw *a, const raw *b) {
  CALL_3(DSP_ROUTINE(add), r, a, b, CHANGES_MOST);
}
INLINE void raw_sub(raw *r, const raw *a, const raw *b) {
  CALL_3(DSP_ROUTINE(sub), r, a, b, CHANGES_MOST);
}

INLINE void raw_scale_by(raw *r, const raw *a, uint32_t doubled) {
  CALL_3(DSP_ROUTINE(scale), r, a, doubled, CHANGES_MOST);
}

INLINE void raw_scale_each(raw *r, const raw *a, const multipliers *by) {
  CALL_3(DSP_ROUTINE(scale_each), r, a, by, CHANGES_MOST);
}

INLINE void raw_mul_sub(raw *r, const raw *a, const raw *b, const raw *minus) {
  CALL_4(DSP_PRODUCT(product_less), r, a, b, minus, CHANGES_MOST);
}

INLINE void raw_mul(raw *r, const raw *a, const raw *b) {
  CALL_3(DSP_PRODUCT(product), r, a, b, CHANGES_MOST);
}
INLINE void raw_sqr(raw *r, const raw *a) { CALL_2(DSP_PRODUCT(square), r, a, CHANGES_MOST); }

INLINE void raw_look_up(void *pair, const void *table, size_t count, word index) {
  CALL_4(DSP_ROUTINE(look_up), pair, table, index, (const raw *)table + 2 * count, CHANGES_MOST);
}
