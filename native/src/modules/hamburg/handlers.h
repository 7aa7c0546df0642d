/* Key exchange and signatures on Hamburg's curve. docs/formats.md defines every byte. */
#pragma once
#include "../../symmetric/shake_handler.h"
#include "verify.h"

enum { SEED_BYTES = 32, WIDE_BYTES = 64, DIGEST_BYTES = 64 };

/* An expanded key: the scalar, the secret that nonces come from, and the public key. */
enum { NONCE_KEY = 32, NONCE_KEY_BYTES = 32, OWN_PUBLIC_KEY = 64 };

LOCAL void finish_as_scalar(scalar *r, sponge *hash) {
  uint8_t bytes[WIDE_BYTES];
  shake_finish(hash, SAME(bytes), WIDE_BYTES);
  scalar_reduce_64(r, bytes), scalar_avoid_zero(r);
}

OUTLINE void challenge(scalar *c, const uint8_t *r, const uint8_t *key, const uint8_t *digest) {
  sponge hash;
  sponge_start(&hash, "curve9767-hamburg-challenge:");
  sponge_absorb(&hash, SAME(key), TAU_BYTES);
  sponge_absorb(&hash, SAME(r), TAU_BYTES);
  sponge_absorb(&hash, SAME(digest), DIGEST_BYTES);
  finish_as_scalar(c, &hash);
}

LOCAL void multiply_base(uint8_t result[TAU_BYTES], const scalar *k, uint32_t features) {
  packed point;
  BEST(comb)->comb(&point, base_comb(), k);
  compress(result, &point, features);
}

HANDLER(keygen) {
  sponge hash;
  scalar k;
  if (c->ARG(keygen, flags) & FOR_SIGNING) {
    sponge_start(&hash, "curve9767-hamburg-schnorr-key:");
  } else {
    sponge_start(&hash, "curve9767-hamburg-ecdh-key:");
  }
  sponge_absorb(&hash, SAME(IN(keygen, secret)), SEED_BYTES);
  finish_as_scalar(&k, &hash);
  scalar_store(OUT, &k);
  sponge_squeeze(&hash, SAME(OUT + NONCE_KEY), NONCE_KEY_BYTES);
  multiply_base(OUT + OWN_PUBLIC_KEY, &k, c->features);
  return ALL_VALID;
}

HANDLER(check) {
  edwards key;
  return decompress(&key, IN(check, publicKey), c->features);
}

/* Takes any scalar, and the identity too: tau = 0 gives 0. */
HANDLER(multiply) {
  number k;
  scalar reduced;
  scalar_reduce_32(&reduced, IN(multiply, scalar)), scalar_store((uint8_t *)k, &reduced);
  uint32_t valid = multiply_compressed(OUT, k, IN(multiply, point), c->features);
  return valid | bytes_are_zero(IN(multiply, point), TAU_BYTES);
}

HANDLER(ecdh) {
  number k, own, peer, lower, higher;
  uint8_t product[TAU_BYTES];
  sponge hash;
  number_from_bytes(k, IN(ecdh, secretKey));
  uint32_t valid = multiply_compressed(product, k, IN(ecdh, peer), c->features);

  number_from_bytes(own, IN(ecdh, secretKey) + OWN_PUBLIC_KEY),
      number_from_bytes(peer, IN(ecdh, peer));
  limb swap = limb_mask(number_subtract(lower, peer, own, ~0u) & 1);
  FOR_WORDS(i) {
    limb change = (own[i] ^ peer[i]) & swap;
    lower[i] = own[i] ^ change, higher[i] = peer[i] ^ change;
  }
  sponge_start(&hash, "curve9767-hamburg-ecdh:");
  sponge_absorb(&hash, SAME(product), TAU_BYTES);
  sponge_absorb(&hash, SAME(lower), TAU_BYTES);
  sponge_absorb(&hash, SAME(higher), TAU_BYTES);
  shake_finish(&hash, SAME(OUT), c->output_length);
  return valid;
}

/* Signing reads a message once, so it cannot change between the nonce and the challenge. */
HANDLER(digest) {
  sponge hash;
  sponge_start(&hash, "curve9767-hamburg-message:");
  sponge_absorb_source(&hash, DATA(digest, message), 1);
  shake_finish(&hash, SAME(OUT), DIGEST_BYTES);
  return ALL_VALID;
}

/* The data is extra entropy. */
HANDLER(sign) {
  scalar k, nonce, t;
  sponge hash;
  sponge_start(&hash, "curve9767-hamburg-nonce:");
  sponge_absorb(&hash, SAME(IN(sign, secretKey) + NONCE_KEY), NONCE_KEY_BYTES);
  sponge_absorb(&hash, SAME(IN(sign, digest)), DIGEST_BYTES);
  sponge_absorb_source(&hash, DATA(sign, entropy), 1);
  finish_as_scalar(&nonce, &hash);
  multiply_base(OUT, &nonce, c->features);
  challenge(&t, OUT, IN(sign, secretKey) + OWN_PUBLIC_KEY, IN(sign, digest));
  scalar_load(&k, IN(sign, secretKey));
  scalar_mul(&t, &k, &t), scalar_add(&t, &t, &nonce);
  scalar_store(OUT + TAU_BYTES, &t);
  return ALL_VALID;
}

/* From a signature, a public key and a digest. Returns whether the signature is well formed. */
LOCAL bool claim_read_vartime(claim *r, const call *c) {
  challenge(&r->c, IN(verify, signature), IN(verify, publicKey), IN(verify, digest));
  return compressed_read(&r->r, IN(verify, signature)) &&
         scalar_decode(&r->t, IN(verify, signature) + TAU_BYTES);
}

HANDLER(verify) {
  claim claim;
  if (!claim_read_vartime(&claim, c)) return 0;
  return c->ARG(verify, flags) & BY_LADDER
             ? holds_by_ladder_vartime(&claim, IN(verify, publicKey), c->features)
             : holds_by_windows_vartime(&claim, IN(verify, publicKey), c->features);
}

/* A prepared key is the public key and then its combs. Records keep both aligned. */
INLINE comb_table *combs_in(uint8_t *prepared) {
  CHECK((uintptr_t)prepared % _Alignof(comb_table) == 0);
  return (comb_table *)(void *)(prepared + TAU_BYTES);
}

HANDLER(prepare) {
  edwards key;
  if (!decompress(&key, IN(prepare, publicKey), c->features)) return 0;
  copy_bytes(OUT, IN(prepare, publicKey), TAU_BYTES);
  comb_table *table = combs_in(OUT);
  comb_build(table, &key);
  /* Without the layout's Montgomery factor, the bytes are the same on every back end. */
  KEEP_LOOP for (int at = 0; at < 4 * COMBS * COMB_ENTRIES; at++) {
    fp element;
    number value;
    packed_get(element, &table->entries[at / 4], at % 4), fp_encode((uint8_t *)value, element);
    FOR_WORDS(i) table->entries[at / 4].word[i][at % 4] = value[i];
  }
  return ALL_VALID;
}

HANDLER(verifyPrepared) {
  claim claim;
  return claim_read_vartime(&claim, c) &&
         holds_by_combs_vartime(&claim, combs_in(IN(verifyPrepared, table)), c->features);
}
