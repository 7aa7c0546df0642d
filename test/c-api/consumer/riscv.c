/* What a program needs under qemu-riscv32, where the compiler has no C library. */
#include <stddef.h>

int main(void);

void _start(void) {
  enum { EXIT = 93 };
  register long a0 __asm__("a0") = main(), a7 __asm__("a7") = EXIT;
  __asm__ volatile("ecall" : : "r"(a0), "r"(a7));
}

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memset(void *to, int value, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = (char)value;
  return to;
}
