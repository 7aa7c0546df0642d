/* Schnorr signatures over a digest. A signature is c = enc(k G), then d = k + e s. */
#pragma once
#include "../../group/curve9767/multiply.h"
#include "digest.h"
#include "keygen.h"
#if WAYS == 1
#include "../../group/curve9767/vartime.h"
#endif
#if COMPACT_BUILD
#include "../../group/curve9767/straus_vartime.h"
#endif

/* `hash` is the last number of the function's OID, from 1 to 10. */
typedef struct {
  strings bytes;
  uint32_t hash;
} digests;

/* Ends a hash input with the OID, a colon and the digest, and draws a scalar from it. */
OUTLINE void digests_to_scalars(scalar k[WAYS], sponge *hash, const digests *message) {
  uint8_t ending[3] = {'1', (uint8_t)('0' + (message->hash < 10 ? message->hash : 0)), ':'};
  size_t skipped = message->hash < 10;
  sponge_absorb_text(hash, "2.16.840.1.101.3.4.2.");
  sponge_absorb(hash, SAME(ending + skipped), sizeof ending - skipped);
  sponge_absorb(hash, message->bytes, digest_length(message->hash));
  shake_to_scalars(k, hash);
}

OUTLINE void challenges(scalar e[WAYS], strings commitments, strings public_keys,
                        const digests *message) {
  sponge hash;
  sponge_start(&hash, "curve9767-sign-e:");
  sponge_absorb(&hash, commitments, POINT_BYTES);
  sponge_absorb(&hash, public_keys, POINT_BYTES);
  digests_to_scalars(e, &hash, message);
}

/* `extra` is the entropy that hedges the nonce, or NULL for the deterministic one. A hedged nonce
 * comes with 32 more bytes of its hash, in `random`. */
OUTLINE void nonces(scalar k[WAYS], strings random, strings keys, const digests *message,
                    const source *extra, size_t count) {
  sponge hash;
  if (extra) {
    sponge_start(&hash, "curve9767-sign-kh:");
    sponge_absorb(&hash, strings_skip(keys, KEY_NONCE_SECRET), 2 * KEY_PART); /* t, public key */
    sponge_absorb_length(&hash, extra->length);
    sponge_absorb_source(&hash, extra, count);
  } else {
    sponge_start(&hash, "curve9767-sign-k:");
    sponge_absorb(&hash, strings_skip(keys, KEY_NONCE_SECRET), KEY_PART);
  }
  digests_to_scalars(k, &hash, message);
  if (RANDOMISES && extra) sponge_squeeze(&hash, random, FE_BYTES);
}

/* Returns whether each key's scalar is valid. */
LOCAL word sign_digests(strings signatures, strings keys, const digests *message,
                        const source *extra, size_t count) {
  scalar k[WAYS], e[WAYS], s[WAYS];
  word valid = key_scalars(s, keys);
  uint8_t drawn[WAYS][FE_BYTES];
  strings random = EACH(drawn);
  nonces(k, random, keys, message, extra, count);
  commit_to_scalars(signatures, k, RANDOMISES && extra ? &random : NULL);
  challenges(e, signatures, strings_skip(keys, KEY_PUBLIC), message);
  FOR_WAYS(w) {
    scalar_mul(&s[w], &s[w], &e[w]);
    scalar_add(&s[w], &s[w], &k[w]);
    scalar_store(signatures.way[w] + POINT_BYTES, &s[w]);
  }
  return valid;
}

#if COMPACT_BUILD
/* R, then the odd multiples of Q, then those of G. */
enum { KEY_AT = 1, BASE_INDEX = KEY_AT + STRAUS_ENTRIES };
typedef affine verify_tables[BASE_INDEX + STRAUS_ENTRIES];

/* Whether R + e Q = d G, where Q starts its table. The scalars keep their full size. */
OUTLINE word equation_holds_vartime(verify_tables tables, scalar *d, const scalar *e) {
  point sum;
  affine_base(&tables[BASE_INDEX]);
  odd_multiples(&tables[KEY_AT], &tables[KEY_AT], 1, STRAUS_TABLE_BITS);
  odd_multiples(&tables[BASE_INDEX], &tables[BASE_INDEX], 1, STRAUS_TABLE_BITS);
  integer_sub(d, &MODULUS, d);
  sum_two_products_vartime(&sum, &tables[KEY_AT], e, d);
  add_multiple_vartime(&sum, &tables[0], 1);
  return fe_is_zero(&sum.z);
}
#elif WAYS == 1
#ifdef X4
#define VERIFY_TABLE_BITS X4_TABLE_BITS
#elif !defined(VERIFY_TABLE_BITS)
#define VERIFY_TABLE_BITS 2
#endif

/* The odd multiples of R and of Q: by turns if they are built together. Q's start at KEY_AT. */
enum { KEY_AT = TABLES_TOGETHER > 1 ? 1 : 1 << VERIFY_TABLE_BITS };
typedef affine verify_tables[2 << VERIFY_TABLE_BITS];

/* Whether R + e Q = d G, where R and Q start their tables. With r = t e, that is
 * t R + r Q - t d G = 0, where t and r are half size. */
OUTLINE word equation_holds_vartime(verify_tables tables, scalar *d, const scalar *e) {
  affine *commitment = &tables[0], *key = &tables[KEY_AT];
  sparse_term sparse[2];
  comb_term base;
  relation half;
  point sum;
  scalar_split_vartime(&half, e);
  bool negative = integer_is_negative(&half.t);
  if (negative) integer_negate(&half.t);
  fe_negate_if(&commitment->y, &commitment->y, 0 - (word)negative);
#ifdef X4
  build_odd_multiples_x4(tables);
#else
  odd_multiples(commitment, commitment, TABLES_TOGETHER, VERIFY_TABLE_BITS);
  if (TABLES_TOGETHER == 1) odd_multiples(key, key, 1, VERIFY_TABLE_BITS);
#endif
  sparse_begin_vartime(&sparse[0], commitment, VERIFY_TABLE_BITS, &half.t);
  sparse_begin_vartime(&sparse[1], key, VERIFY_TABLE_BITS, &half.r);
  scalar_mul(d, &half.t, d);
  if (!negative) scalar_negate(d, d);
  comb_prepare_vartime(&base, BASE_TABLE, d);
  sum_terms_vartime(&sum, sparse, 2, TABLES_TOGETHER, &base, 1);
  return fe_is_zero(&sum.z);
}
#endif

/* Whether c encodes this point. The neutral does not count, as it would give the secret key away.
 */
LOCAL word commitment_matches(strings signatures, const point *expected) {
  uint8_t encoded[WAYS][POINT_BYTES];
  word matches = ~fe_is_zero(&expected->z);
  point_encode(EACH(encoded), expected);
  FOR_WAYS(w) WAY(matches, w) &= bytes_equal(encoded[w], signatures.way[w], POINT_BYTES);
  return matches;
}

/* Returns whether each signature's d is below n. */
LOCAL word verification_scalars(scalar d[WAYS], scalar e[WAYS], strings signatures,
                                strings public_keys, const digests *message) {
  word valid = {0};
  FOR_WAYS(w) WAY(valid, w) = scalar_decode(&d[w], signatures.way[w] + POINT_BYTES);
  challenges(e, signatures, public_keys, message);
  return valid;
}

/* One way takes the shortcuts of variable time. Lanes move in step, and so cannot. */
LOCAL word verify_digests_vartime(strings signatures, strings public_keys, const digests *message) {
  scalar d[WAYS], e[WAYS];
  word valid = verification_scalars(d, e, signatures, public_keys, message);
#if WAYS == 1
  verify_tables tables;
  if (!valid || !public_key_decode(&tables[KEY_AT], public_keys)) return 0;
  return affine_decode(&tables[0], signatures) ? equation_holds_vartime(tables, d, e) : 0;
#else
  affine key;
  valid &= public_key_decode(&key, public_keys);
  point sum;
  fe_negate_if(&key.y, &key.y, ~(word){0});
  point_multiply(&sum, &key, e, NULL);
  point_to_affine(&key, &sum);
  comb_multiply(&sum, BASE_TABLE, d, NULL);
  point_add(&sum, &key);
  return valid & commitment_matches(signatures, &sum);
#endif
}

#if WAYS == 1
/* verify_digests_vartime for a key that was checked, and given combs, beforehand. */
LOCAL word verify_prepared_vartime(strings signature, strings public_key,
                                   const comb_table *key_table, const digests *message) {
  scalar d, e;
  comb_term terms[2];
  point sum;
  if (!verification_scalars(&d, &e, signature, public_key, message)) return 0;
  scalar_negate(&e, &e);
  comb_prepare_vartime(&terms[0], BASE_TABLE, &d);
  comb_prepare_vartime(&terms[1], key_table, &e);
  sum_terms_vartime(&sum, NULL, 0, 1, terms, 2);
  return commitment_matches(signature, &sum);
}
#endif
