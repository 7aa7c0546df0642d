/* Unreduced products of four 64-bit words, with mulx and the two carry chains of ADX. */
#pragma once

/* Adds a factor times rdx to two words, on the two carry chains. */
#define ACCUMULATE(factor, low, high)                                                              \
  "mulx %[" #factor "], %[lo], %[hi]; adcx %[lo], %[" #low "]; adox %[hi], %[" #high "]\n"
#define HALVES [lo] "=&r"(lo), [hi] "=&r"(hi)
#define WORD(mode, i) [t##i] mode(t[i])
#define FOUR_WORDS(mode) WORD(mode, 0), WORD(mode, 1), WORD(mode, 2), WORD(mode, 3)
#define INPUT_WORDS(mode, a)                                                                       \
  [a0] mode((a)[0]), [a1] mode((a)[1]), [a2] mode((a)[2]), [a3] mode((a)[3])
#ifndef FACTOR_MODE
#define FACTOR_MODE "rm"
#endif
#define FACTORS(a) INPUT_WORDS(FACTOR_MODE, a)

/* t[0..4] = a factor. */
INLINE void first_row(limb *t, const limb *a, limb factor) {
  limb lo;
  __asm__("mulx %[a0], %[t0], %[t1]\n"
          "mulx %[a1], %[lo], %[t2]; add %[lo], %[t1]\n"
          "mulx %[a2], %[lo], %[t3]; adc %[lo], %[t2]\n"
          "mulx %[a3], %[lo], %[t4]; adc %[lo], %[t3]; adc $0, %[t4]"
          : FOUR_WORDS("=&r"), WORD("=&r", 4), [lo] "=&r"(lo)
          : FACTORS(a), "d"(factor)
          : "cc");
}

/* t[0..4] = t[0..3] + a factor. */
INLINE void next_row(limb *t, const limb *a, limb factor) {
  limb lo, hi;
  __asm__("xor %k[t4], %k[t4]\n" ACCUMULATE(a0, t0, t1) ACCUMULATE(a1, t1, t2)
              ACCUMULATE(a2, t2, t3) ACCUMULATE(a3, t3, t4) "adc $0, %[t4]"
          : FOUR_WORDS("+&r"), WORD("=&r", 4), HALVES
          : FACTORS(a), "d"(factor)
          : "cc");
}

INLINE void square_words(limb t[8], const limb *a) {
  limb lo, hi;
  /* The products of different words. */
  __asm__("mov %[a0], %%rdx\n"
          "mulx %[a1], %[t1], %[t2]\n"
          "mulx %[a2], %[lo], %[t3]; add %[lo], %[t2]\n"
          "mulx %[a3], %[lo], %[t4]; adc %[lo], %[t3]\n"
          "mov %[a3], %%rdx\n"
          "mulx %[a1], %[lo], %[t5]; adc %[lo], %[t4]\n"
          "mulx %[a2], %[lo], %[t6]; adc %[lo], %[t5]; adc $0, %[t6]\n"
          "mov %[a1], %%rdx\n"
          "mulx %[a2], %[lo], %%rdx; add %[lo], %[t3]; adc %%rdx, %[t4]\n"
          "adc $0, %[t5]; adc $0, %[t6]"
          : WORD("=&r", 1), WORD("=&r", 2), WORD("=&r", 3), WORD("=&r", 4), WORD("=&r", 5),
            WORD("=&r", 6), [lo] "=&r"(lo)
          : FACTORS(a)
          : "rdx", "cc");
  /* Twice those, and the squares. */
#define DOUBLE_AND_ADD(word, half)                                                                 \
  "adcx %[" #word "], %[" #word "]; adox %[" #half "], %[" #word "]\n"
#define SQUARE(of, low) "mov %[" #of "], %%rdx; mulx %%rdx, %[" #low "], %[hi]\n"
  __asm__("xor %k[t7], %k[t7]\n" SQUARE(a0, t0) DOUBLE_AND_ADD(t1, hi) //
          SQUARE(a1, lo) DOUBLE_AND_ADD(t2, lo) DOUBLE_AND_ADD(t3, hi) //
          SQUARE(a2, lo) DOUBLE_AND_ADD(t4, lo) DOUBLE_AND_ADD(t5, hi) //
          SQUARE(a3, lo) DOUBLE_AND_ADD(t6, lo) DOUBLE_AND_ADD(t7, hi)
          : WORD("=&r", 0), WORD("+&r", 1), WORD("+&r", 2), WORD("+&r", 3), WORD("+&r", 4),
            WORD("+&r", 5), WORD("+&r", 6), WORD("=&r", 7), HALVES
          : FACTORS(a)
          : "rdx", "cc");
}
