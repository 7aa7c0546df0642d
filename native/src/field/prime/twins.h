/* Two elements of GF(2^255 - 19) in step, in floating point. WebAssembly's vectors have no faster
 * product. All values are integers and every operation on them is exact, so none meets a subnormal,
 * an infinity or a NaN, on which its time could depend.
 *
 * Limb i is a multiple of 2^PLACE(i), and holds that factor. It has size n if it is within
 * n (1 + 2^-9) 2^(PLACE(i + 1) - 1) of 0. A product has size 1, and its operands at most 2. Then
 * the terms of column k, in units of 2^PLACE(k), add up to less than 2^52 without their signs. */
#pragma once
#include "packed.h"

typedef double twin_limb __attribute__((vector_size(16)));
typedef uint64_t twin_bits __attribute__((vector_size(16)));

enum { TWIN_LIMBS = 12, TWIN_HALF = 6, CHAIN = 3 };
typedef twin_limb twins[TWIN_LIMBS];

#define PLACE(i) ((85 * (i) + 3) / 4)
#define FOR_TWIN_LIMBS(i) ALWAYS_UNROLL for (int i = 0; i < TWIN_LIMBS; i++)
#define EACH_TWIN_LIMB(i) KEEP_LOOP for (int i = 0; i < TWIN_LIMBS; i++)
/* Lanes 0 and 1 are a's, and 2 and 3 are b's. */
#define twin_pick __builtin_shufflevector
INLINE twin_limb twin_second(twin_limb x) { return twin_pick(x, x, 1, 1); }

/* V8 rebuilds a vector literal from integers at every use. A load is cheaper. */
#define BOTH(x) {x, x}
static staged const twin_limb WRAP = BOTH(19 * 0x1p-255);
/* 3 2^(51 + PLACE(i)). A sum with it is rounded to a multiple of 2^PLACE(i). */
static staged const twin_limb ROUNDERS[TWIN_LIMBS + 1] = {
    BOTH(0x3p51),  BOTH(0x3p73),  BOTH(0x3p94),  BOTH(0x3p115), BOTH(0x3p136),
    BOTH(0x3p158), BOTH(0x3p179), BOTH(0x3p200), BOTH(0x3p221), BOTH(0x3p243),
    BOTH(0x3p264), BOTH(0x3p285), BOTH(0x3p306)};

INLINE void twins_within(staged const twins a, double size) {
  IF_CHECKED(for (int i = 0; i < 2 * TWIN_LIMBS; i++) {
    const double x = a[i / 2][i % 2], rounder = ROUNDERS[i / 2][0];
    CHECK(__builtin_fabs(x) <= size * (1 + 0x1p-9) * (ROUNDERS[i / 2 + 1][0] / 0x3p52));
    CHECK(x + rounder - rounder == x);
  })
  (void)a, (void)size;
}

/* Four chains in step, each of which ends one limb into the next. */
INLINE void twins_carry(staged twins r, twins z) {
  IF_CHECKED(for (int i = 0; i < 2 * TWIN_LIMBS; i++)
                 CHECK(__builtin_fabs(z[i / 2][i % 2]) < ROUNDERS[i / 2][0] / 1.5);)
  ALWAYS_UNROLL for (int step = 0; step <= CHAIN; step++) {
    ALWAYS_UNROLL for (int first = 0; first < TWIN_LIMBS; first += CHAIN) {
      const int i = (first + step) % TWIN_LIMBS, next = (i + 1) % TWIN_LIMBS;
      const twin_limb rounder = ROUNDERS[i + 1], carry = z[i] + rounder - rounder;
      z[i] -= carry, z[next] += next ? carry : carry * WRAP;
      if (step > 1) r[i] = z[i];
      if (step == CHAIN) r[next] = z[next];
    }
  }
  twins_within(r, 1);
}

/* Column k sums a[i] b[k - i], where b[j - 12] is what b[j] wraps round to. */
OUTLINE void twins_mul(staged twins r, staged const twins a, staged const twins b) {
  staged twin_limb row[2 * TWIN_LIMBS];
  twins z;
  const twin_limb wrap = WRAP, first = a[0];
  twins_within(a, 2), twins_within(b, 2);
  FOR_TWIN_LIMBS(k) {
    const twin_limb x = b[k];
    row[k] = x * wrap, row[TWIN_LIMBS + k] = x, z[k] = x * first;
  }
  KEEP_LOOP for (int i = 1; i < TWIN_LIMBS; i++) {
    const twin_limb factor = a[i];
    staged const twin_limb *from = row + TWIN_LIMBS - i;
    FOR_TWIN_LIMBS(k) z[k] += factor * from[k];
  }
  twins_carry(r, z);
}

/* The terms of columns 2m and 2m + 1 come in equal twos, apart from two true squares. */
OUTLINE void twins_sqr(staged twins r, staged const twins a) {
  staged twin_limb doubled[TWIN_LIMBS]; /* twice a[j], from j = -6 on */
  twins z;
  twins_within(a, 2);
  ALWAYS_UNROLL for (int m = 0; m < TWIN_HALF; m++) {
    const twin_limb low = a[m], high = a[TWIN_HALF + m], wrapped = high * WRAP, twice = low + low;
    doubled[m] = wrapped + wrapped, doubled[TWIN_HALF + m] = twice;
    z[2 * m] = low * low + high * wrapped, z[2 * m + 1] = a[m + 1] * twice;
  }
  KEEP_LOOP for (int d = 1; d < TWIN_HALF; d++) {
    staged const twin_limb *up = a + d, *down = doubled + TWIN_HALF - d;
    twin_limb next = up[0];
    ALWAYS_UNROLL for (int m = 0; m < TWIN_HALF; m++) {
      const twin_limb other = down[m];
      z[2 * m] += next * other, next = up[m + 1], z[2 * m + 1] += next * other;
    }
  }
  twins_carry(r, z);
}

/* A fixed element b: entry 11 + j holds b[j] and b[j + 6], for j from -11 to 5. */
typedef twin_limb twin_table[TWIN_LIMBS + TWIN_HALF - 1];

LOCAL void twin_table_load(twin_table r, const twins b) {
  double row[2 * TWIN_LIMBS];
  EACH_TWIN_LIMB(j) row[j] = b[j][0] * WRAP[0], row[TWIN_LIMBS + j] = b[j][0];
  KEEP_LOOP for (int j = 1; j < TWIN_LIMBS + TWIN_HALF; j++) r[j - 1] =
      (twin_limb){row[j], row[j + TWIN_HALF]};
}

/* The first lane times a factor below 2^21, and the second times b, whose columns fill both lanes.
 */
OUTLINE void twins_scale(staged twins r, staged const twins a, double factor,
                         staged const twin_table b) {
  twin_limb columns[TWIN_HALF] = {0};
  twins z;
  twins_within(a, 2);
  KEEP_LOOP for (int i = 0; i < TWIN_LIMBS; i += 2) {
    staged const twin_limb *from = b + TWIN_LIMBS - 2 - i;
    const twin_limb even = twin_second(a[i]), odd = twin_second(a[i + 1]);
    twin_limb next = from[0];
    ALWAYS_UNROLL for (int k = 0; k < TWIN_HALF; k++) {
      const twin_limb term = odd * next;
      next = from[k + 1], columns[k] += term + even * next;
    }
  }
  ALWAYS_UNROLL for (int k = 0; k < TWIN_HALF; k++) {
    z[k] = twin_pick(a[k] * factor, columns[k], 0, 2);
    z[TWIN_HALF + k] = twin_pick(a[TWIN_HALF + k] * factor, columns[k], 0, 3);
  }
  twins_carry(r, z);
}

/* The low 255 bits of a number, in both lanes. Size 2. */
LOCAL void twins_load(twins r, const uint64_t number[FP_WORDS]) {
  EACH_TWIN_LIMB(i) {
    const int at = PLACE(i) / 64, shift = PLACE(i) % 64;
    uint64_t bits = number[at] >> shift;
    if (shift && at + 1 < FP_WORDS) bits |= number[at + 1] << (64 - shift);
    const twin_bits low = BOTH(LOW(bits, PLACE(i + 1) - PLACE(i)));
    r[i] = (twin_limb)((twin_bits)ROUNDERS[i] + low) - ROUNDERS[i];
  }
}

/* One lane, of size 1, as a number below 2^255. If it is negative, the second round adds p. */
LOCAL void twins_store(packed *to, int place, const twins a, int lane) {
  int64_t top = 0;
  KEEP_LOOP for (int round = 0; round < 2; round++) {
    top *= 19;
    FOR_WORDS(i) to->word[i][place] = 0;
    EACH_TWIN_LIMB(i) {
      const int at = PLACE(i) / 64, shift = PLACE(i) % 64, width = PLACE(i + 1) - PLACE(i);
      const twin_limb rounded = a[i] + ROUNDERS[i];
      int32_t whole[4];
      copy_bytes(whole, &rounded, sizeof whole);
      top += whole[2 * lane];
      const uint64_t bits = LOW((uint64_t)top, width);
      top >>= width;
      to->word[at][place] |= bits << shift;
      if (shift + width > 64) to->word[at + 1][place] |= bits >> (64 - shift);
    }
  }
}
