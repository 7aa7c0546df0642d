/* Masks, comparison and wiping for secret values. A mask is all ones for true and 0 for false. */
#pragma once
#include "compiler.h"

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
INLINE uint32_t opaque(uint32_t x) {
#ifdef C9767_NO_ASM /* MemorySanitizer takes any operand of an asm for a leak */
  volatile uint32_t hidden = x;
  return hidden;
#else
  __asm__("" : "+r"(x));
  return x;
#endif
}

/* The bit is hidden before it is negated. Otherwise the negation becomes WebAssembly's `select`,
 * which an engine may compile to a branch. */
INLINE uint32_t mask_of_bit(uint32_t bit) { return 0 - opaque(bit); }

INLINE uint32_t mask_if_zero(uint32_t x) {
#ifdef C9767_NO_ASM /* MemorySanitizer follows a comparison and a sign, but not a carry */
  return (uint32_t)((int32_t)opaque((uint32_t)(x == 0) << 31) >> 31);
#else
  return mask_of_bit((~x & (x - 1)) >> 31);
#endif
}

INLINE uint32_t bytes_equal(const uint8_t *a, const uint8_t *b, size_t size) {
  uint8_t difference = 0;
  for (size_t i = 0; i < size; i++) difference |= a[i] ^ b[i];
  return mask_if_zero(difference);
}

INLINE uint32_t bytes_are_zero(const uint8_t *a, size_t size) {
  uint8_t any = 0;
  for (size_t i = 0; i < size; i++) any |= a[i];
  return mask_if_zero(any);
}

/* Returns a mask that is set if the bytes are all 0x00 or all 0xff, as wiped memory, a failed
 * generator and erased flash leave them. `size` is at least 1. */
INLINE uint32_t bytes_are_blank(const uint8_t *a, size_t size) {
  return bytes_equal(a, a + 1, size - 1) & (mask_if_zero(a[0]) | mask_if_zero(a[0] ^ 0xff));
}

/* Overwrites `to` with `from` if the mask is set. */
INLINE void bytes_take(uint8_t *__restrict to, const uint8_t *__restrict from, size_t size,
                       uint32_t mask) {
  for (size_t i = 0; i < size; i++) to[i] ^= (to[i] ^ from[i]) & (uint8_t)mask;
}

/* Clears the bytes unless the mask is set. */
INLINE void bytes_keep_if(uint8_t *bytes, size_t size, uint32_t mask) {
  uint64_t wide_mask = (uint64_t)(int32_t)mask, chunk;
  KEEP_LOOP for (; !SMALL_CORE && size >= 8; size -= 8, bytes += 8) {
    copy_bytes(&chunk, bytes, 8);
    chunk &= wide_mask;
    copy_bytes(bytes, &chunk, 8);
  }
  KEEP_LOOP while (size--) *bytes++ &= (uint8_t)mask;
}

INLINE void wipe(void *memory, size_t size) {
  zero_bytes(memory, size);
  __asm__ volatile("" : : "r"(memory) : "memory");
}

/* Zeroes the `size` bytes of stack below the caller, where a finished callee left its locals and
 * the registers that it spilled. */
OUTLINE void wipe_stack(size_t size) { wipe(__builtin_alloca(size), size); }
