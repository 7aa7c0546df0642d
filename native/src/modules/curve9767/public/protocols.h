/* What the protocols of curve9767.h share. They reach Curve9767 through its public functions. */
#pragma once
#include "../../../runtime/pass.h"

OUTLINE uint32_t find_blank(const call *c, __attribute__((unused)) uint32_t option) {
  return bytes_are_blank(c->inputs[0].first, 32) & 1;
}

/* Returns true if the bytes are what a failed generator or erased flash gives. */
OUTLINE bool is_blank(const void *bytes) {
  const call c = {.inputs = {COLUMN(bytes, 0)}};
  return run_pass(find_blank, &c, 0);
}

/* A key from curve9767_ecdh_load has none. */
LOCAL bool has_public_key(const curve9767_ecdh_key *key) { return !is_blank(key->public_key); }

LOCAL curve9767_status check_random(const uint8_t random[32]) {
  if (!random) return CURVE9767_INVALID_ARGUMENT;
  return is_blank(random) ? CURVE9767_INVALID_KEY : CURVE9767_OK;
}

/* A copy of a context would repeat its nonces. So each holds its own address, which a wiped one
 * lacks too. */
LOCAL void note_address(uint8_t noted[8], const void *context) {
  const uint64_t address = (uintptr_t)context;
  copy_bytes(noted, &address, sizeof address);
}

LOCAL bool lies_at(const uint8_t noted[8], const void *context) {
  uint64_t address;
  copy_bytes(&address, noted, sizeof address);
  return address == (uintptr_t)context;
}
