/* Making keys. A single call is a batch of one. */
#include "batch.h"

/* Returns a bit for each of at most 32 items, which is set unless its seed is blank. */
OUTLINE uint32_t find_usable_seeds(const call *c, __attribute__((unused)) uint32_t option) {
  const source *seeds = &c->data[0];
  uint32_t usable = 0;
  for (size_t i = 0; i < c->count; i++) {
    usable |= (~bytes_are_blank(source_read(seeds, i, 0, 0), seeds->length) & 1) << i;
  }
  return usable;
}

/* Seals the keys that a call has made, but clears each one whose bit of `usable` is 0. The call's
 * option is their kind. */
OUTLINE uint32_t seal_new_keys(const call *c, uint32_t usable) {
  uint32_t all = 1;
  for (size_t i = 0; i < c->count; i++, usable >>= 1) {
    seal_if(c->output.first + i * SEALED_BYTES, c->option, mask_of_bit(usable & 1));
    all &= usable;
  }
  return all;
}

/* The seeds are checked first, as a key may overwrite its seed. */
LOCAL curve9767_status make_keys(call *c) {
  uint32_t all = 1;
  for (size_t count = c->count, step; count; count -= step, advance_call(c, step)) {
    c->count = step = MIN(count, 32);
    const uint32_t usable = run_pass(find_usable_seeds, c, 0);
    RUN(keygen, c);
    all &= run_pass(seal_new_keys, c, usable);
  }
  return convert_mask_to_status(all, CURVE9767_INVALID_KEY);
}

LOCAL curve9767_status keygen(void *keys, key_kind kind, const uint8_t *seeds, size_t length,
                              size_t count, const uint8_t *random) {
  uint8_t valid;
  call c = {.count = count,
            .option = kind,
            .data[0] = source_of(seeds, length, length),
            .random = random,
            .output = COLUMN(keys, SEALED_BYTES),
            .output_length = KEY_BYTES,
            .valid = COLUMN(&valid, 0)};
  return run_batch(make_keys, &c, check_arguments(length >= CURVE9767_MIN_SEED_BYTES));
}

curve9767_status curve9767_ecdh_keygen_many(curve9767_ecdh_key *keys, const uint8_t *seeds,
                                            size_t seed_length, size_t count) {
  return keygen(keys, KIND_ECDH, seeds, seed_length, count, NULL);
}

curve9767_status curve9767_signing_keygen_many(curve9767_signing_key *keys, const uint8_t *seeds,
                                               size_t seed_length, size_t count) {
  return keygen(keys, KIND_SIGNING, seeds, seed_length, count, NULL);
}

curve9767_status curve9767_ecdh_keygen(curve9767_ecdh_key *key, const uint8_t *seed,
                                       size_t seed_length) {
  return keygen(key, KIND_ECDH, seed, seed_length, 1, NULL);
}

curve9767_status curve9767_signing_keygen(curve9767_signing_key *key, const uint8_t *seed,
                                          size_t seed_length) {
  return keygen(key, KIND_SIGNING, seed, seed_length, 1, NULL);
}

curve9767_status curve9767_ecdh_keygen_randomised(curve9767_ecdh_key *key, const uint8_t *seed,
                                                  size_t seed_length, const uint8_t random[32]) {
  return keygen(key, KIND_ECDH, seed, seed_length, 1, random);
}

curve9767_status curve9767_signing_keygen_randomised(curve9767_signing_key *key,
                                                     const uint8_t *seed, size_t seed_length,
                                                     const uint8_t random[32]) {
  return keygen(key, KIND_SIGNING, seed, seed_length, 1, random);
}

curve9767_status curve9767_ecdh_load(curve9767_ecdh_key *key, const uint8_t *seed,
                                     size_t seed_length) {
  const curve9767_status status =
      CHECK_CALL(key && is_buffer(seed, seed_length) && seed_length >= CURVE9767_MIN_SEED_BYTES);
  if (status) return reject_call(key, sizeof *key, status);
  uint8_t valid;
  call c = make_single_call(key, sizeof key->secret, &valid);
  c.option = KIND_ECDH;
  c.data[0] = SOURCE(seed, seed_length);
  const uint32_t usable = run_pass(find_usable_seeds, &c, 0);
  RUN(expandSeed, &c);
  zero_bytes(key->public_key, sizeof key->public_key);
  return convert_mask_to_status(run_pass(seal_new_keys, &c, usable), CURVE9767_INVALID_KEY);
}

curve9767_status curve9767_check_public_key(const uint8_t public_key[32]) {
  const curve9767_status status = CHECK_CALL(public_key);
  if (status) return status;
  uint8_t valid;
  call c = {.count = 1, .inputs = {COLUMN(public_key, 0)}, .valid = COLUMN(&valid, 0)};
  RUN(checkPublicKey, &c);
  return convert_mask_to_status(valid, CURVE9767_INVALID_POINT);
}
