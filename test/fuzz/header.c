/* The primitives of curve9767.h. A refusal must
 * leave zeros, and a batch must give what single calls do. */
#include "arguments.h"

static uint8_t *nth(void *first, size_t i, size_t size) {
  return size ? (uint8_t *)first + i * size : NULL;
}

static size_t next_count(void) {
  size_t count = next_byte();
  return count < 240 ? (count + 1) % 3 : count - 237;
}

/* Mostly the usual length, so that calls get past their checks. */
static size_t next_length(void) { return next_byte() % 4 == 1 ? next_byte() : 32; }

static void fuzz_exchange(void) {
  size_t count = next_count(), seed_length = next_length(), length = next_length();
  size_t info_length = next_byte(), key_count = next_byte() % 2 ? MIN(count, 1) : count;
  uint8_t *seeds = given(count * seed_length), *info = given(info_length);
  curve9767_ecdh_key *keys = fresh(count * sizeof *keys), *key = fresh(sizeof *key);
  curve9767_status made = curve9767_ecdh_keygen_many(keys, seeds, seed_length, count);
  uint8_t *peers = fresh(count * 32), *one = fresh(length), *implicit = fresh(length);
  for (size_t i = 0; i < count; i++) {
    succeeded(curve9767_ecdh_load(key, nth(seeds, i, seed_length), seed_length), key, sizeof *key);
    EXPECT(same(key->secret, keys[i].secret, sizeof key->secret));
    bool ok = succeeded(curve9767_ecdh_keygen(key, nth(seeds, i, seed_length), seed_length), key,
                        sizeof *key);
    EXPECT((ok || made) && same(key, &keys[i], sizeof *key));
    memcpy(nth(peers, count - 1 - i, 32), key->public_key, 32);
  }
  maybe_spoil(peers, count * 32), maybe_spoil(keys, count * sizeof *keys);

  bool derive = next_byte() % 2;
  uint8_t *all = fresh(count * length), *valid = fresh(count);
  curve9767_status status =
      derive ? curve9767_derive_key_many(all, length, valid, keys, key_count, peers, info,
                                         info_length, count)
             : curve9767_ecdh_many(all, length, valid, keys, key_count, peers, count);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *peer = nth(peers, i, 32);
    key = &keys[i % key_count];
    bool ok = succeeded(derive ? curve9767_derive_key(one, length, key, peer, info, info_length)
                               : curve9767_ecdh(one, length, key, peer),
                        one, length);
    EXPECT(valid[i] == ok && (ok || status) && same(one, nth(all, i, length), length));
    EXPECT(!ok || !curve9767_check_public_key(peer));
    succeeded(curve9767_ecdh_implicit(implicit, length, key, peer), implicit, length);
    EXPECT(derive || !ok || same(one, implicit, length));
  }
}

static void fuzz_signatures(void) {
  size_t count = next_count(), length = next_length(), extra_length = next_byte();
  size_t key_count = next_byte() % 2 ? MIN(count, 1) : count;
  curve9767_hash hash = (next_byte() ^ CURVE9767_SHA3_256) % 16;
  uint8_t *seeds = given(count * 32), *digests = given(count * length),
          *extra = given(extra_length);
  uint8_t *all = fresh(count * 64), *one = fresh(64), *owners = fresh(count * 32);
  curve9767_signing_key *keys = fresh(count * sizeof *keys);
  bool seeded = true;
  for (size_t i = 0; i < count; i++) seeded &= !is_blank_seed(nth(seeds, i, 32));
  EXPECT(!curve9767_signing_keygen_many(keys, seeds, 32, count) == seeded);
  maybe_spoil(keys, count * sizeof *keys);
  curve9767_status status = curve9767_sign_digest_many(all, keys, key_count, hash, digests, length,
                                                       extra, extra_length, count);
  for (size_t i = 0; i < count; i++) {
    bool ok = succeeded(curve9767_sign_digest(one, &keys[i % key_count], hash,
                                              nth(digests, i, length), length, extra, extra_length),
                        one, 64);
    EXPECT((ok || status) && same(one, nth(all, i, 64), 64));
    memcpy(nth(owners, i, 32), keys[i % key_count].public_key, 32);
  }
  maybe_spoil(all, count * 64), maybe_spoil(owners, count * 32);
  uint8_t *valid = fresh(count);
  status = curve9767_verify_digest_many(valid, all, owners, hash, digests, length, count);
  for (size_t i = 0; i < count; i++) {
    bool ok = !curve9767_verify_digest(nth(all, i, 64), nth(owners, i, 32), hash,
                                       nth(digests, i, length), length);
    EXPECT(valid[i] == ok && (ok || status));
  }
}

static void fuzz_message(void) {
  size_t length = 3 * next_byte(), cut = next_byte() * length / 256, squeezed = 2 * next_byte();
  uint8_t *message = given(length), *whole = fresh(32), *pieces = fresh(32), *signature = fresh(64);
  curve9767_hasher *hasher = fresh(sizeof *hasher);
  curve9767_hasher_init(hasher);
  curve9767_hasher_update(hasher, message, cut);
  curve9767_hasher_update(hasher, cut ? message + cut : message, length - cut);
  curve9767_hasher_sha3_256(hasher, pieces);
  curve9767_sha3_256(whole, message, length);
  EXPECT(same(whole, pieces, 32));
  maybe_spoil(hasher, sizeof *hasher);
  curve9767_hasher_shake256(hasher, fresh(squeezed), squeezed);

  curve9767_signing_key *key = fresh(sizeof *key);
  uint8_t *seed = given(32), *stored = fresh(CURVE9767_UNSEALED_KEY_BYTES);
  EXPECT(!curve9767_signing_keygen(key, seed, 32) == !is_blank_seed(seed));
  if (is_blank_seed(seed)) return;
  memcpy(stored, key, CURVE9767_UNSEALED_KEY_BYTES);
  maybe_spoil(stored, CURVE9767_UNSEALED_KEY_BYTES);
  curve9767_ecdh_key *other = fresh(sizeof *other);
  succeeded(curve9767_ecdh_migrate(other, stored), other, sizeof *other);
  bool whole_key = same(stored, key, 32) && same(stored + 64, key->public_key, 32);
  EXPECT(succeeded(curve9767_signing_migrate(key, stored), key, sizeof *key) == whole_key);
  if (!whole_key) return;
  EXPECT(!curve9767_sign(signature, key, message, length, given(cut), cut));
  EXPECT(!curve9767_verify(signature, key->public_key, message, length));
  EXPECT(!curve9767_verify_digest(signature, key->public_key, CURVE9767_SHA3_256, whole, 32));
}

/* (a + b) P - b P = a P, and a b / b = a, whenever the arguments are valid. */
static void fuzz_group(void) {
  size_t length = next_byte(), tag_length = next_byte() + next_byte() % 2;
  uint8_t *message = given(length), *tag = given(tag_length), *bytes = given(32);
  curve9767_scalar *a = fresh(sizeof *a), *b = fresh(sizeof *b), *k = fresh(sizeof *k);
  curve9767_point *p = fresh(sizeof *p), *q = fresh(sizeof *q), *r = fresh(sizeof *r);
#define OK(function, result, ...)                                                                  \
  succeeded(curve9767_##function(result, __VA_ARGS__), result, sizeof *result)
  curve9767_scalar_reduce(a, message, length);
  OK(hash_to_scalar, b, message, length, tag, tag_length);
  switch (next_byte() % 4) {
  case 0:
    curve9767_hash_to_curve_raw(p, message, length);
    break;
  case 1:
    OK(hash_to_curve, p, message, length, tag, tag_length);
    break;
  case 2:
    OK(point_decode, p, bytes);
    break;
  default:
    OK(base_multiply, p, b);
  }
  maybe_spoil(a, sizeof *a), maybe_spoil(b, sizeof *b), maybe_spoil(p, sizeof *p);
  bool scalars = OK(scalar_add, k, a, b);
  bool valid = succeeded(curve9767_point_encode(bytes, p), bytes, 32) && scalars;
  bool ok = OK(point_multiply, q, p, k) && OK(point_multiply, r, p, b);
  ok = ok && OK(point_subtract, q, q, r) && OK(point_multiply, r, p, a);
  EXPECT(ok == valid && (!ok || same(q, r, sizeof *q)));
  EXPECT(OK(point_add, q, q, q));
  EXPECT(OK(scalar_subtract, k, a, b) == scalars && OK(scalar_multiply, k, a, b) == scalars);
  if (OK(scalar_invert, b, b) && scalars) EXPECT(OK(scalar_multiply, k, k, b) && same(k, a, 32));
}

static void fuzz(void) {
  static void (*const PARTS[])(void) = {fuzz_exchange, fuzz_signatures, fuzz_message, fuzz_group};
  EXPECT(*curve9767_backend());
  PARTS[next_byte() % 4]();
  free_buffers();
}
