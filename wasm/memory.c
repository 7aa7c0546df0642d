/* The core copies 48 bytes at a time, and V8 leaves WebAssembly for every memory.copy. These loops
 * are several times faster at such sizes. */
#include "../native/src/base/compiler.h"

#ifdef __wasm_simd128__
typedef uint8_t chunk __attribute__((vector_size(16), aligned(1), may_alias));
#else
typedef uint64_t chunk __attribute__((aligned(1), may_alias));
#endif

__attribute__((no_builtin)) void *memcpy(void *to, const void *from, size_t size) {
  size_t at = 0;
  for (; at + sizeof(chunk) <= size; at += sizeof(chunk)) {
    *(chunk *)((uint8_t *)to + at) = *(const chunk *)((const uint8_t *)from + at);
  }
  for (; at < size; at++) ((uint8_t *)to)[at] = ((const uint8_t *)from)[at];
  return to;
}

__attribute__((no_builtin)) void *memset(void *to, int value, size_t size) {
  uint8_t *at = to;
  for (; !value && size >= 4 * sizeof(chunk); size -= 4 * sizeof(chunk), at += 4 * sizeof(chunk)) {
    UNROLL for (int i = 0; i < 4; i++)((chunk *)at)[i] = (chunk){0};
  }
  for (; !value && size >= sizeof(chunk); size -= sizeof(chunk), at += sizeof(chunk)) {
    *(chunk *)at = (chunk){0};
  }
  while (size--) *at++ = (uint8_t)value;
  return to;
}
