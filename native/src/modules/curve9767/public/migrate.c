/* Seals the keys that version 0.1 stored, after checking all of them that can be checked. */
#include "seal.h"

_Static_assert(CURVE9767_UNSEALED_KEY_BYTES == KEY_BYTES, "the seal is all that they lack");

/* The inputs are the stored key and the public key of its scalar. The option is 0 if that scalar is
 * below the order. A blank nonce secret would give every nonce away. */
OUTLINE uint32_t seal_stored_key(const call *c, uint32_t kind) {
  const uint8_t *stored = c->inputs[0].first;
  const uint8_t *public_key = stored + offsetof(curve9767_ecdh_key, public_key);
  uint32_t absent = bytes_are_zero(public_key, 32);
  uint32_t good = bytes_equal(public_key, c->inputs[1].first, 32) & ~absent;
  if (kind == KIND_ECDH) good |= absent;
  good &=
      mask_if_zero(c->option) & ~bytes_are_blank(stored, 32) & ~bytes_are_blank(stored + 32, 32);
  move_bytes(c->output.first, stored, KEY_BYTES);
  seal_if(c->output.first, kind, good);
  return good & 1;
}

LOCAL curve9767_status migrate(void *key, key_kind kind, const uint8_t *stored) {
  const curve9767_status status = CHECK_CALL(key && stored);
  if (status) return reject_call(key, SEALED_BYTES, status);
  struct {
    curve9767_point point;
    uint8_t encoded[32];
  } product;
  call c = {.inputs = {COLUMN(stored, 0), COLUMN(product.encoded, 0)}, .output = COLUMN(key, 0)};
  c.option = curve9767_base_multiply(&product.point, (const curve9767_scalar *)stored);
  c.option |= curve9767_point_encode(product.encoded, &product.point);
  uint32_t good = run_pass(seal_stored_key, &c, kind);
  wipe(&product, sizeof product);
  return convert_mask_to_status(good, CURVE9767_INVALID_KEY);
}

curve9767_status curve9767_ecdh_migrate(curve9767_ecdh_key *key, const uint8_t stored[96]) {
  return migrate(key, KIND_ECDH, stored);
}

curve9767_status curve9767_signing_migrate(curve9767_signing_key *key, const uint8_t stored[96]) {
  return migrate(key, KIND_SIGNING, stored);
}
