/* Fills zmm16 to zmm31 and the upper halves of the others, as the C library's memcpy may, and
 * expects a call on the portable back end to clear them. */
#include "../../native/src/modules/sha256/generated/sha256.h"
#include "../support/native/program.h"

enum { REGISTER_COUNT = 32, REGISTER_BYTES = 64 };

#define EACH_REGISTER(instruction)                                                                 \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, " \
  "24, 25, 26, 27, 28, 29, 30, 31\n" instruction "\n.endr"

MAIN {
  static uint8_t registers[REGISTER_COUNT * REGISTER_BYTES];
  uint8_t digest[32];
  uint8_t valid = 0;
  call c = {
      .count = 1, .output = {digest, 0}, .output_length = sizeof digest, .valid = {&valid, 0}};
  __asm__ volatile(EACH_REGISTER("vpternlogd $0xff, %%zmm\\n, %%zmm\\n, %%zmm\\n")::: "memory");
  c9767_run(&MODULE.backends[MODULE.backend_count - 1], OP_digest, &c);
  __asm__ volatile(EACH_REGISTER("vmovups %%zmm\\n, 64 * \\n(%0)")::"r"(registers) : "memory");
  EXPECT(valid);
  size_t dirty_count = 0;
  for (size_t i = 0; i < sizeof registers; i++) dirty_count += registers[i] != 0;
  printf("%zu bytes are not zero", dirty_count);
  return 0;
}
