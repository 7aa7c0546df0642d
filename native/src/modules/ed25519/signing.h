/* Keys and signatures: RFC 8032, sections 5.1.5 and 5.1.6.
 *
 * Signing reads its message twice. Whoever could change it in between would learn the key, so the
 * bindings pass a copy that nothing else can reach. */
#pragma once
#include "../../runtime/items.h"
#include "points.h"

enum { SEED_BYTES = 32 };

/* An expanded key: the scalar modulo the order, the prefix of nonces, and the public key. */
enum { PREFIX = 32, PREFIX_BYTES = 32, OWN_PUBLIC_KEY = 64 };

/* Writes the clamped scalar and the prefix. */
OUTLINE void hash_seed(uint8_t key[OWN_PUBLIC_KEY], const uint8_t *seed, uint32_t features) {
  sha512 hash;
  sha512_start(&hash, BEST(sha512)->sha512);
  sha512_update(&hash, seed, SEED_BYTES);
  sha512_finish(&hash, key);
  key[0] &= 0xf8, key[SCALAR_BYTES - 1] = (key[SCALAR_BYTES - 1] & 0x7f) | 0x40;
}

/* Writes the scalar modulo the order, and the prefix. */
OUTLINE void expand_seed(uint8_t key[OWN_PUBLIC_KEY], const uint8_t *seed, uint32_t features) {
  scalar a;
  hash_seed(key, seed, features);
  scalar_reduce_32(&a, key), scalar_store(key, &a);
}

OUTLINE void multiply_base(uint8_t (*encodings)[POINT_BYTES], const scalar *k, size_t count,
                           uint32_t features) {
  packed points[MOST_ENCODED];
  for (size_t i = 0; i < count; i++) BEST(comb)->comb(&points[i], base_comb(), &k[i]);
  encode_points(encodings, points, count);
}

/* Writes an item's signature, from its nonce and that times the base. */
OUTLINE void respond(const call *c, size_t item, const uint8_t *key, const uint8_t *public_key,
                     const scalar *nonce, const uint8_t *commitment) {
  uint8_t *signature = get_item(c->output, item);
  scalar s, a;
  challenge(&s, commitment, public_key, c, item);
  scalar_load(&a, key);
  scalar_mul(&s, &a, &s), scalar_add(&s, &s, nonce);
  copy_bytes(signature, commitment, POINT_BYTES), scalar_store(signature + POINT_BYTES, &s);
}

OUTLINE uint32_t keygen_row(const call *c) {
  const size_t count = MIN(c->count, MOST_ENCODED);
  scalar a[MOST_ENCODED] = {0};
  uint8_t keys[MOST_ENCODED][POINT_BYTES];
  for (size_t i = 0; i < count; i++) {
    expand_seed(get_item(c->output, i), get_item(c->ARG(keygen, secret), i), c->features);
    scalar_load(&a[i], get_item(c->output, i));
  }
  multiply_base(keys, a, count, c->features);
  for (size_t i = 0; i < count; i++) {
    copy_bytes(get_item(c->output, i) + OWN_PUBLIC_KEY, keys[i], POINT_BYTES);
  }
  return ALL_VALID;
}

OUTLINE uint32_t sign_row(const call *c) {
  const size_t count = MIN(c->count, MOST_ENCODED);
  scalar nonces[MOST_ENCODED] = {0};
  uint8_t commitments[MOST_ENCODED][POINT_BYTES];
  for (size_t i = 0; i < count; i++) {
    hash_to_scalar(&nonces[i], get_item(c->ARG(sign, secretKey), i) + PREFIX, PREFIX_BYTES, c, i);
  }
  multiply_base(commitments, nonces, count, c->features);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *key = get_item(c->ARG(sign, secretKey), i);
    respond(c, i, key, key + OWN_PUBLIC_KEY, &nonces[i], commitments[i]);
  }
  return ALL_VALID;
}

HANDLER(keygen) { return run_in_steps(keygen_row, c, MOST_ENCODED, 0), ALL_VALID; }
HANDLER(sign) { return run_in_steps(sign_row, c, MOST_ENCODED, 0), ALL_VALID; }

/* The public key and the commitment share an inversion. */
HANDLER(signWithSeed) {
  uint8_t key[OWN_PUBLIC_KEY], points[2][POINT_BYTES];
  scalar k[2];
  expand_seed(key, IN(signWithSeed, seed), c->features), scalar_load(&k[0], key);
  hash_to_scalar(&k[1], key + PREFIX, PREFIX_BYTES, c, 0);
  multiply_base(points, k, 2, c->features);
  respond(c, 0, key, points[0], &k[1], points[1]);
  return ALL_VALID;
}

/* NaCl's crypto_sign, which hashes `publicKey` without deriving it from `seed`. Two signatures of
 * one message under different public keys reveal the scalar, so only the wrapper of tweetnacl,
 * which must match that library, calls this. */
HANDLER(signWithKeyPair) {
  uint8_t key[OWN_PUBLIC_KEY], commitment[1][POINT_BYTES];
  scalar nonce;
  expand_seed(key, IN(signWithKeyPair, seed), c->features);
  hash_to_scalar(&nonce, key + PREFIX, PREFIX_BYTES, c, 0);
  multiply_base(commitment, &nonce, 1, c->features);
  respond(c, 0, key, IN(signWithKeyPair, publicKey), &nonce, commitment[0]);
  return ALL_VALID;
}

/* The clamped scalar is the X25519 secret key of the same point. */
HANDLER(toMontgomerySecret) {
  uint8_t key[OWN_PUBLIC_KEY];
  hash_seed(key, IN(toMontgomerySecret, seed), c->features);
  copy_bytes(OUT, key, SCALAR_BYTES);
  return ALL_VALID;
}
