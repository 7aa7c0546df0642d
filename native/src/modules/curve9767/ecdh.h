/* Key exchange. Its time does not depend on the secret, nor on whether the peer's key is valid. */
#pragma once
#include "../../group/curve9767/multiply.h"
#include "keygen.h"

/* The x coordinate of s times the peer's point. Returns whether the peer is valid. */
OUTLINE word premaster_secret(strings premaster, const scalar s[WAYS], strings peers,
                              const strings *random) {
  affine p;
  point product;
  word valid = public_key_decode(&p, peers);
  point_multiply(&product, &p, s, random);
  point_to_affine(&p, &product);
  affine_encode_x(premaster, &p);
  return valid;
}

/* The same, from the combs of a valid peer. */
OUTLINE void prepared_premaster(strings premaster, const scalar s[WAYS], const comb_table *table) {
  affine p;
  point product;
  comb_multiply(&product, table, s, NULL);
  point_to_affine(&p, &product);
  affine_encode_x(premaster, &p);
}

/* Implicit rejection: where the peer is invalid, puts a value in place of the premaster secret that
 * only the key's holder can compute. */
OUTLINE void substitute_invalid(strings premaster, word valid, strings keys, strings peers) {
  uint8_t substitute[WAYS][FE_BYTES];
  sponge hash;
  sponge_start(&hash, "curve9767-ecdh-failed:");
  sponge_absorb(&hash, keys, KEY_PART);
  sponge_absorb(&hash, peers, POINT_BYTES);
  shake_finish(&hash, EACH(substitute), FE_BYTES);
  FOR_WAYS(w) bytes_take(premaster.way[w], substitute[w], FE_BYTES, ~WAY(valid, w));
}

OUTLINE void hash_premaster(strings secrets, size_t length, strings premaster) {
  sponge hash;
  sponge_start(&hash, "curve9767-ecdh:");
  sponge_absorb(&hash, premaster, FE_BYTES);
  shake_finish(&hash, secrets, length);
}

/* Whether a comes after b in byte order. Public keys are public, so this may branch. */
LOCAL bool comes_after_vartime(const uint8_t *a, const uint8_t *b) {
  size_t i = 0;
  while (i < LAST_BYTE && a[i] == b[i]) i++;
  return a[i] > b[i];
}

/* Binds the premaster secret to both public keys and the length. The caller's context follows. */
INLINE void derivation_start(sponge *hash, size_t length, strings premaster, strings own,
                             strings peers) {
  strings first, second;
  FOR_WAYS(w) {
    bool swap = comes_after_vartime(own.way[w], peers.way[w]);
    first.way[w] = (swap ? peers : own).way[w], second.way[w] = (swap ? own : peers).way[w];
  }
  sponge_start(hash, "curve9767-derive:");
  sponge_absorb(hash, premaster, FE_BYTES);
  sponge_absorb(hash, first, POINT_BYTES);
  sponge_absorb(hash, second, POINT_BYTES);
  sponge_absorb_length(hash, length);
}

OUTLINE void derive_from_premaster(strings derived, size_t length, strings premaster, strings own,
                                   strings peers, const source *info, size_t count) {
  sponge hash;
  derivation_start(&hash, length, premaster, own, peers);
  sponge_absorb_source(&hash, info, count);
  shake_finish(&hash, derived, length);
}
