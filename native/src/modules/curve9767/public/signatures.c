/* Signatures. */
#include "../digest.h"
#include "batch.h"

LOCAL bool digest_fits(curve9767_hash hash, size_t length) {
  return length && length == digest_length((uint32_t)hash);
}

LOCAL curve9767_status run_sign(call *c) {
  uint8_t valid[16];
  uint32_t all = 1;
  for (size_t count = c->count, step; count; count -= step, advance_call(c, step)) {
    c->count = step = MIN(count, sizeof valid), c->valid = COLUMN(valid, 1);
    RUN(sign, c);
    run_pass(refuse_damaged, c, KIND_SIGNING);
    all &= are_all_valid(valid, step);
  }
  c->valid.first = NULL;
  return convert_mask_to_status(all, CURVE9767_INVALID_KEY);
}

curve9767_status curve9767_sign_digest_many(uint8_t *signatures, const curve9767_signing_key *keys,
                                            size_t key_count, curve9767_hash hash,
                                            const uint8_t *digests, size_t digest_length,
                                            const uint8_t *extra, size_t extra_length,
                                            size_t count) {
  call c = {.count = count,
            .option = (uint32_t)hash | (extra ? HEDGED : 0),
            .inputs = {KEYS(keys, key_count), COLUMN(digests, digest_length)},
            .data[0] = SOURCE(extra, extra_length),
            .output = COLUMN(signatures, CURVE9767_SIGNATURE_BYTES),
            .output_length = CURVE9767_SIGNATURE_BYTES};
  return run_batch(run_sign, &c,
                   digest_fits(hash, digest_length) ? check_key_count(keys, key_count, count)
                                                    : CURVE9767_INVALID_ARGUMENT);
}

LOCAL curve9767_status run_verify(call *c) {
#if !SMALL_CORE
  if (c->count > 1) {
    RUN(verifyMany, c);
  } else
#endif
    RUN(verify, c);
  return convert_mask_to_status(are_all_valid(c->valid.first, c->count),
                                CURVE9767_INVALID_SIGNATURE);
}

INLINE call make_verify_call(uint8_t *valid, const uint8_t *signatures, const uint8_t *public_keys,
                             curve9767_hash hash, const uint8_t *digests, size_t digest_length,
                             size_t count) {
  return (call){.count = count,
                .option = (uint32_t)hash,
                .inputs = {COLUMN(signatures, CURVE9767_SIGNATURE_BYTES), COLUMN(public_keys, 32),
                           COLUMN(digests, digest_length)},
                .valid = COLUMN(valid, 1)};
}

curve9767_status curve9767_verify_digest_many(uint8_t *valid, const uint8_t *signatures,
                                              const uint8_t *public_keys, curve9767_hash hash,
                                              const uint8_t *digests, size_t digest_length,
                                              size_t count) {
  call c = make_verify_call(valid, signatures, public_keys, hash, digests, digest_length, count);
  return run_batch(run_verify, &c, check_arguments(digest_fits(hash, digest_length)));
}

curve9767_status curve9767_sign_digest(uint8_t signature[64], const curve9767_signing_key *key,
                                       curve9767_hash hash, const uint8_t *digest,
                                       size_t digest_length, const uint8_t *extra,
                                       size_t extra_length) {
  return curve9767_sign_digest_many(signature, key, 1, hash, digest, digest_length, extra,
                                    extra_length, 1);
}

/* It has no output to overlap, so a bootloader does not link batch.h. */
curve9767_status curve9767_verify_digest(const uint8_t signature[64], const uint8_t public_key[32],
                                         curve9767_hash hash, const uint8_t *digest,
                                         size_t digest_length) {
  const curve9767_status status =
      CHECK_CALL(signature && public_key && digest && digest_fits(hash, digest_length));
  if (status) return status;
#if SMALL_CORE /* There is one back end and no secret to wipe, so it needs no runtime either. */
  const digests message = {SAME(digest), (uint32_t)hash};
  return verify_digests_vartime(SAME(signature), SAME(public_key), &message)
             ? CURVE9767_OK
             : CURVE9767_INVALID_SIGNATURE;
#else
  uint8_t valid;
  call c = make_verify_call(&valid, signature, public_key, hash, digest, digest_length, 1);
  return run_verify(&c);
#endif
}

curve9767_status curve9767_sign(uint8_t signature[64], const curve9767_signing_key *key,
                                const void *message, size_t message_length, const uint8_t *extra,
                                size_t extra_length) {
  curve9767_status status = CHECK_CALL(is_buffer(message, message_length));
  if (status) return reject_call(signature, CURVE9767_SIGNATURE_BYTES, status);
  uint8_t digest[32];
  curve9767_sha3_256(digest, message, message_length);
  status = curve9767_sign_digest(signature, key, CURVE9767_SHA3_256, digest, sizeof digest, extra,
                                 extra_length);
  wipe(digest, sizeof digest);
  return status;
}

curve9767_status curve9767_verify(const uint8_t signature[64], const uint8_t public_key[32],
                                  const void *message, size_t message_length) {
  const curve9767_status status = CHECK_CALL(is_buffer(message, message_length));
  if (status) return status;
  uint8_t digest[32];
  curve9767_sha3_256(digest, message, message_length);
  return curve9767_verify_digest(signature, public_key, CURVE9767_SHA3_256, digest, sizeof digest);
}
