/* SHA-256 in curve9767.h. */
#include "../../runtime/public.h"
#include "generated/sha256.h"
#include "hmac_public.h"

_Static_assert(sizeof(curve9767_sha256_hasher) == HASHER_BYTES, "a hasher is passed as it lies");

void curve9767_sha256(uint8_t digest[32], const void *bytes, size_t length) {
  uint8_t valid;
  call c = make_single_call(digest, 32, &valid);
  c.ARG(digest, message) = SOURCE(bytes, length);
  RUN(digest, &c);
}

void curve9767_sha256_init(curve9767_sha256_hasher *hasher) { wipe(hasher, sizeof *hasher); }

void curve9767_sha256_update(curve9767_sha256_hasher *hasher, const void *bytes, size_t length) {
  uint8_t valid;
  call c = make_single_call(hasher, sizeof *hasher, &valid);
  c.ARG(absorb, state) = c.output, c.ARG(absorb, message) = SOURCE(bytes, length);
  RUN(absorb, &c);
}

void curve9767_sha256_final(curve9767_sha256_hasher *hasher, uint8_t digest[32]) {
  uint8_t valid;
  call c = make_single_call(digest, 32, &valid);
  c.ARG(finish, state) = COLUMN(hasher, 0);
  RUN(finish, &c);
  reset_hasher(hasher, sizeof *hasher, digest, 32);
}
