/* Checks and copies of buffers that may overlap. Addresses and lengths are public. */
#pragma once
#include "compiler.h"

/* No object is longer. A greater length is an error, such as the -1 of a failed read(). */
#define MAX_BUFFER_BYTES ((size_t)PTRDIFF_MAX)

/* Returns true if `length` bytes can lie at `bytes`. */
LOCAL bool is_buffer(const void *bytes, size_t length) {
  return length <= MAX_BUFFER_BYTES && (bytes || !length);
}

/* Returns true if the two buffers share a byte. */
LOCAL bool have_overlap(const void *a, size_t a_length, const void *b, size_t b_length) {
  const uintptr_t distance = (uintptr_t)a - (uintptr_t)b;
  return a_length && b_length && (distance < b_length || -distance < a_length);
}

/* Returns true if writing `output` from its first byte on would overwrite bytes of `input` before
 * they are read. */
LOCAL bool overtakes_input(const void *output, size_t output_length, const void *input,
                           size_t input_length) {
  return (uintptr_t)output > (uintptr_t)input &&
         have_overlap(output, output_length, input, input_length);
}

/* Returns count * item_length, or SIZE_MAX if that exceeds MAX_BUFFER_BYTES. It uses shifts because
 * firmware links no division and no 64-bit multiplication. */
LOCAL size_t get_array_length(size_t count, size_t item_length) {
  size_t total = 0;
  for (; count; count >>= 1, item_length <<= 1) {
    if (item_length > MAX_BUFFER_BYTES) return SIZE_MAX;
    if (count & 1) total += item_length;
    if (total > MAX_BUFFER_BYTES) return SIZE_MAX;
  }
  return total;
}

/* move_bytes is memmove. */
#if SMALL_CORE /* Firmware imports only memcpy and memset. */
LOCAL void move_bytes(void *destination, const void *origin, size_t length) {
  /* Volatile, so that the compiler does not replace a loop with memmove. */
  volatile uint8_t *to = destination;
  const uint8_t *from = origin;
  if (!have_overlap(destination, length, origin, length)) {
    copy_bytes(destination, origin, length);
  } else if ((uintptr_t)destination < (uintptr_t)origin) {
    while (length--) *to++ = *from++;
  } else {
    while (length--) to[length] = from[length];
  }
}
#elif defined(__wasm__) /* Inputs and outputs have separate memory there. */
#define move_bytes copy_bytes
#else
#define move_bytes __builtin_memmove
#endif
