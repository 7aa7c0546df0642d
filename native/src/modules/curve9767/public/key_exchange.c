/* Key exchange. A single call is a batch of one. */
#include "batch.h"
#include "prepared.h"

/* Fills in a key exchange, and returns the status of its sizes. */
LOCAL curve9767_status exchange_call(call *c, uint8_t *secrets, size_t length, uint8_t *valid,
                                     const curve9767_ecdh_key *keys, size_t key_count,
                                     const uint8_t *peers, size_t count) {
  /* A length past the limit says nothing about the buffer, so the output is not cleared. */
  if (length > CURVE9767_MAX_SECRET_BYTES) length = 0;
  *c = (call){.count = count,
              .inputs = {KEYS(keys, key_count), COLUMN(peers, 32)},
              .output = COLUMN(secrets, length),
              .output_length = length,
              .valid = COLUMN(valid, 1)};
  return length ? check_key_count(keys, key_count, count) : CURVE9767_INVALID_ARGUMENT;
}

/* 1 if each key has its public key, which those of curve9767_ecdh_load have not. */
OUTLINE uint32_t have_public_keys(const call *c) {
  const curve9767_ecdh_key *keys = (const curve9767_ecdh_key *)c->inputs[0].first;
  const size_t key_count = c->inputs[0].stride ? c->count : 1;
  uint32_t absent = 0;
  for (size_t i = 0; i < key_count; i++) absent |= bytes_are_zero(keys[i].public_key, 32);
  return ~absent & 1;
}

/* Ends a key exchange. Blames the keys if one is damaged or they are not `fit`, or else the peers.
 */
OUTLINE curve9767_status finish_exchange(const call *c, uint32_t fit) {
  fit &= run_pass(refuse_damaged, c, KIND_ECDH);
  curve9767_status blame =
      (curve9767_status)(convert_mask_to_status(fit, CURVE9767_INVALID_KEY) |
                         convert_mask_to_status(fit ^ 1, CURVE9767_INVALID_POINT));
  return convert_mask_to_status(are_all_valid(c->valid.first, c->count), blame);
}

LOCAL curve9767_status run_derive(call *c) {
  RUN(derive, c);
  return finish_exchange(c, have_public_keys(c));
}

LOCAL curve9767_status derive(uint8_t *derived, size_t length, uint8_t *valid,
                              const curve9767_ecdh_key *keys, size_t key_count,
                              const uint8_t *peers, const void *info, size_t info_length,
                              size_t count, const uint8_t *random) {
  call c;
  const curve9767_status status =
      exchange_call(&c, derived, length, valid, keys, key_count, peers, count);
  c.data[0] = SOURCE(info, info_length), c.random = random;
  return run_batch(run_derive, &c, status);
}

curve9767_status curve9767_derive_key_many(uint8_t *derived, size_t length, uint8_t *valid,
                                           const curve9767_ecdh_key *keys, size_t key_count,
                                           const uint8_t *peers, const void *info,
                                           size_t info_length, size_t count) {
  return derive(derived, length, valid, keys, key_count, peers, info, info_length, count, NULL);
}

LOCAL curve9767_status run_ecdh(call *c) {
  RUN(ecdh, c);
  return finish_exchange(c, 1);
}

LOCAL curve9767_status ecdh(uint8_t *secrets, size_t length, uint8_t *valid,
                            const curve9767_ecdh_key *keys, size_t key_count, const uint8_t *peers,
                            size_t count, uint32_t option, const uint8_t *random) {
  call c;
  const curve9767_status status =
      exchange_call(&c, secrets, length, valid, keys, key_count, peers, count);
  c.option = option, c.random = random;
  return run_batch(run_ecdh, &c, status);
}

curve9767_status curve9767_ecdh_many(uint8_t *secrets, size_t length, uint8_t *valid,
                                     const curve9767_ecdh_key *keys, size_t key_count,
                                     const uint8_t *peers, size_t count) {
  return ecdh(secrets, length, valid, keys, key_count, peers, count, 0, NULL);
}

curve9767_status curve9767_derive_key(uint8_t *derived, size_t length,
                                      const curve9767_ecdh_key *key, const uint8_t peer[32],
                                      const void *info, size_t info_length) {
  uint8_t valid;
  return derive(derived, length, &valid, key, 1, peer, info, info_length, 1, NULL);
}

curve9767_status curve9767_derive_key_randomised(uint8_t *derived, size_t length,
                                                 const curve9767_ecdh_key *key,
                                                 const uint8_t peer[32], const void *info,
                                                 size_t info_length, const uint8_t random[32]) {
  uint8_t valid;
  return derive(derived, length, &valid, key, 1, peer, info, info_length, 1, random);
}

curve9767_status curve9767_ecdh(uint8_t *secret, size_t length, const curve9767_ecdh_key *key,
                                const uint8_t peer[32]) {
  uint8_t valid;
  return ecdh(secret, length, &valid, key, 1, peer, 1, 0, NULL);
}

curve9767_status curve9767_ecdh_randomised(uint8_t *secret, size_t length,
                                           const curve9767_ecdh_key *key, const uint8_t peer[32],
                                           const uint8_t random[32]) {
  uint8_t valid;
  return ecdh(secret, length, &valid, key, 1, peer, 1, 0, random);
}

curve9767_status curve9767_ecdh_implicit(uint8_t *secret, size_t length,
                                         const curve9767_ecdh_key *key, const uint8_t peer[32]) {
  uint8_t valid;
  return ecdh(secret, length, &valid, key, 1, peer, 1, IMPLICIT_REJECTION, NULL);
}

curve9767_status curve9767_ecdh_implicit_randomised(uint8_t *secret, size_t length,
                                                    const curve9767_ecdh_key *key,
                                                    const uint8_t peer[32],
                                                    const uint8_t random[32]) {
  uint8_t valid;
  return ecdh(secret, length, &valid, key, 1, peer, 1, IMPLICIT_REJECTION, random);
}

size_t curve9767_prepared_key_size(void) {
  return offsetof(curve9767_prepared_key, tables) + PREPARED_TABLE_BYTES;
}

curve9767_status(curve9767_ecdh_prepare)(curve9767_prepared_key *prepared, const uint8_t peer[32]) {
  curve9767_point point;
  if (!prepared || !peer || (uintptr_t)prepared % 4) {
    return reject_call(prepared, curve9767_prepared_key_size(), CURVE9767_INVALID_ARGUMENT);
  }
  move_bytes(prepared->public_key, peer, 32);
  curve9767_status status = curve9767_check_public_key(prepared->public_key);
  if (!status) status = curve9767_point_decode(&point, prepared->public_key);
  if (status) return reject_call(prepared, curve9767_prepared_key_size(), status);
  uint8_t valid;
  call c = make_single_call(prepared->tables, PREPARED_TABLE_BYTES, &valid);
  c.inputs[0] = COLUMN(&point, 0);
  RUN(precompute, &c);
  prepared->header = make_prepared_header(PREPARED_COMBS);
  prepared_checksum(prepared->checksum, prepared);
  return CURVE9767_OK;
}

/* The tables and `info` are not copied if the output overlaps them: `run` reads them first. */
LOCAL curve9767_status exchange_prepared_key(batch_function *run, uint8_t *secret, size_t length,
                                             const curve9767_ecdh_key *key,
                                             const curve9767_prepared_key *peer, source info) {
  uint8_t valid;
  call c;
  curve9767_status status =
      exchange_call(&c, secret, length, &valid, key, 1, peer ? peer->public_key : NULL, 1);
  if (peer && !status && !prepared_is_intact(peer)) status = CURVE9767_INVALID_KEY;
  if (!is_buffer(info.bytes, info.length)) status = CURVE9767_INVALID_ARGUMENT;
  c.ARG(derivePrepared, table) = SOURCE(peer ? peer->tables : NULL, PREPARED_TABLE_BYTES);
  c.ARG(derivePrepared, info) = info;
  return run_batch(run, &c, status);
}

LOCAL curve9767_status run_ecdh_prepared(call *c) {
  RUN(ecdhPrepared, c);
  return finish_exchange(c, 0);
}

curve9767_status curve9767_ecdh_prepared(uint8_t *secret, size_t length,
                                         const curve9767_ecdh_key *key,
                                         const curve9767_prepared_key *peer) {
  return exchange_prepared_key(run_ecdh_prepared, secret, length, key, peer, SOURCE(NULL, 0));
}

LOCAL curve9767_status run_derive_prepared(call *c) {
  RUN(derivePrepared, c);
  return finish_exchange(c, 0);
}

curve9767_status curve9767_derive_key_prepared(uint8_t *derived, size_t length,
                                               const curve9767_ecdh_key *key,
                                               const curve9767_prepared_key *peer, const void *info,
                                               size_t info_length) {
  return exchange_prepared_key(run_derive_prepared, derived, length, key, peer,
                               SOURCE(info, info_length));
}
